import contextlib
import importlib.util
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from linkbot.values.errors import LinkbotError

if TYPE_CHECKING:
    from linkbot.evaluation.interaction.referee import Score
    from linkbot.evaluation.simulation import Simulation

MOST_TASKS = 2000


@click.command(context_settings={"show_default": True})
@click.option(
    "--robot",
    type=click.Choice(["icub", "nao"], case_sensitive=False),
    default="icub",
    help="Only the iCub can clean up.",
)
@click.option("--tasks", type=click.IntRange(1, MOST_TASKS), default=20, help="How many tasks.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Chooses the tasks, words, voices and noise.")
@click.option("--typed", is_flag=True, help="Type the sentences, with no recogniser.")
@click.option("--snr", type=float, default=15.0, help="Decibels by which speech is louder than the noise.")
@click.option("--model", multiple=True, help="A model file to use in place of the shipped one. Repeats.")
@click.option("--speech-model", default="", help="The recogniser's model: a size, a name or a folder.")
@click.option("--console", is_flag=True, help="Let a person take the user's place, in the browser console.")
@click.option("--console-port", default=8240, help="The console's port.")
@click.option("--out", type=Path, help="A new folder for the bag and the report. [default: trial-DATE-TIME]")
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
def command(
    tasks: int, seed: int, typed: bool, snr: float, out: Path | None, as_json: bool, **options: Any
) -> None:
    """Run a simulated user through tasks with the simulated robot, and score them.

    No profile of yours is read or changed. Ctrl-C scores the tasks done so far.
    """
    from linkbot.storage.bags.files import check_unused

    if not -20 <= snr <= 100:
        raise LinkbotError("--snr must be from -20 to 100 decibels.")
    if importlib.util.find_spec("rclpy") is None:
        raise LinkbotError('The bag needs ROS 2; source its setup.bash, or install "linkbot[ros]".')
    check_unused(folder := out or Path(time.strftime("trial-%Y%m%d-%H%M%S")))

    from linkbot.evaluation.interaction import results
    from linkbot.evaluation.interaction.session import scratch_stack
    from linkbot.nodes.taping import taping

    scores: list[Score] = []
    with scratch_stack(speech="off" if typed else "whisper", **options) as simulation:
        work = _work(simulation, tasks, seed, snr)
        with contextlib.suppress(KeyboardInterrupt), taping(simulation, folder / "bag") as bag:
            for score in work:
                scores.append(score)
                bag.flush()
                click.echo(f"{len(scores)}/{tasks} {score.kind}: {score.fault or 'succeeded'}", err=True)
    if not scores:
        raise LinkbotError("The trial ended before its first task did, so there is nothing to score.")
    conditions = {"robot": options["robot"], "seed": seed}
    conditions["user"] = "person" if options["console"] else "simulated, " + ("typed" if typed else "spoken")
    conditions |= {} if typed or options["console"] else {"snr": snr}
    results.write_trial_report(folder / "report.html", conditions, scores)
    click.echo(
        json.dumps(results.as_dict(conditions, scores)) if as_json else "\n".join(results.summary(scores))
    )
    click.echo(f"The report and the bag are in {folder}.", err=True)
    if len(scores) < tasks:
        raise SystemExit(130)


def _work(simulation: "Simulation", tasks: int, seed: int, snr: float) -> Iterator["Score"]:
    """The user is made at once, so that a missing port or speech model leaves no folder behind."""
    from linkbot.evaluation.interaction.session import Session
    from linkbot.evaluation.interaction.speaking import Speaker
    from linkbot.evaluation.interaction.tasks import schedule
    from linkbot.evaluation.interaction.user import keyboard

    options = simulation.setup.options
    session, kinds = Session(simulation, seed), schedule(simulation.setup.layout, tasks, seed)
    if options.console:
        from linkbot.console.person import Person

        return Person(simulation).work_through(session, kinds)
    typed = options.speech == "off"
    return session.simulate(kinds, keyboard(simulation) if typed else Speaker(simulation, snr, seed))
