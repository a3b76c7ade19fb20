import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from linkbot.cli._stack import stack_options
from linkbot.stack.options import Options, backend_kind, make_options, user_options
from linkbot.values.errors import LinkbotError

_TAKEN = ("robot", "backend", "address", "profile", "namespace", "discovery")
_INTERRUPTED = 130


@click.command()
@stack_options(leave_out=[option.name for option in user_options() if option.name not in _TAKEN])
@click.option(
    "--sheet",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Only write the printable sheet of places and markers to this PDF file.",
)
def command(sheet: Path | None, **values: Any) -> None:
    """Measure a real robot's table, and fit its motions to it.

    It asks before the motors go stiff, and moves only the head.
    """
    from linkbot.calibration.user import UNCHANGED

    options = make_options(values)
    if sheet:
        _write_sheet(sheet, options)
        return
    if not backend_kind(options).real:
        raise LinkbotError(
            "A simulator knows its own table; name a real robot, as in --backend qi --address nao.local."
        )
    try:
        click.echo(f"Saved {_calibrate(options)}.")
    except (KeyboardInterrupt, click.Abort):
        click.echo(f"\nInterrupted. {UNCHANGED}", err=True)
        sys.exit(_INTERRUPTED)


def _write_sheet(file: Path, options: Options) -> None:
    from linkbot.body.description import load_robot
    from linkbot.body.layout import load_layout
    from linkbot.calibration.sheet import write_sheet

    if file.suffix.lower() != ".pdf":
        raise LinkbotError(f"The sheet is a PDF file, which {file} is not; end its name in .pdf.")
    robot = load_robot(options.robot)
    write_sheet(file, robot, load_layout(robot.scene))
    click.echo(f"Wrote {file}. Print it at 100%, on A4 or US Letter.")


def _calibrate(options: Options) -> Path:
    import signal
    import tempfile

    from linkbot.calibration.procedure import learn_and_save, measure
    from linkbot.stack.setup import Setup

    try:
        from linkbot.nodes.calibrating import remote_robot
    except ModuleNotFoundError as error:
        raise LinkbotError(
            f'ROS 2 lacks {error.name}; source its setup.bash, or install "linkbot[ros]".'
        ) from error

    # The bridge has a session of its own, and must end with us when the terminal is closed.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    setup, user = Setup(options), Terminal()
    setup.profile.create()
    tempfile.TemporaryFile(dir=setup.profile.folder).close()  # fail before the work, not after it
    user.tell("Connecting to the robot. Ctrl-C holds it and ends the calibration.")
    with remote_robot(options, user) as remote:
        calibration = measure(remote, user)
    learn_and_save(calibration, remote.robot, user, setup.calibration_file)
    return setup.calibration_file


class Terminal:
    def __init__(self) -> None:
        self._bar: Any = None

    def tell(self, text: str) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
        click.secho(f"\n{text}" if text.startswith("Step") else text, err=True, bold=text.startswith("Step"))

    def wait(self, task: str) -> None:
        click.prompt(f"{task} [Enter]", "", show_default=False, prompt_suffix=" ", err=True)

    def agrees(self, question: str, default: bool) -> bool:
        return click.confirm(question, default, err=True)

    def choose(self, question: str, choices: Sequence[str], default: str) -> str:
        return str(
            click.prompt(question, default, type=click.Choice(choices, case_sensitive=False), err=True)
        )

    def length(self, question: str) -> float:
        return float(click.prompt(f"{question} [cm]", value_proc=centimetres, err=True))

    def progress(self, done: int, planned: int, error: float) -> None:
        from tqdm import tqdm

        if self._bar is None:
            self._bar = tqdm(desc="Training", unit=" updates", mininterval=0.2 if sys.stderr.isatty() else 5)
        self._bar.total = planned
        self._bar.update(done - self._bar.n)


def centimetres(text: str) -> float:
    """In metres."""
    try:
        length = float(text.lower().strip().removesuffix("cm").replace(",", "."))
    except ValueError:
        length = math.nan
    if not math.isfinite(length):
        raise click.BadParameter("Type a number of centimetres, as 27.5.")
    return length / 100
