"""Mental imagery in MuJoCo, through the guard: the three experiments of Di Nuovo et al. 2017.

python benchmarks/imagery.py [--seeds 0 1 2 3 4] [--only throws|aim]

About 80 s of CPU a seed. A seed draws the teacher's unevenness, every network's weights and the goals.
Settings were chosen on seeds from 100 up.
"""

import argparse
import itertools
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np

from linkbot.api import motion
from linkbot.body import field
from linkbot.body.throws import JOINTS, TURNS, throw
from linkbot.evaluation.field_score import Referee
from linkbot.evaluation.simulation import Simulation
from linkbot.motion.imagery import throw_sets
from linkbot.motion.imagery.spatial_training import train_spatial
from linkbot.motion.imagery.throw_sets import FAST, SETTINGS, SLOW_SPEEDS, USUAL_SPEED
from linkbot.motion.lessons import Course, Lesson
from linkbot.motion.network import Network, Wiring
from linkbot.motion.protocols import STREAMS, fit
from linkbot.motion.rehearsal import attempts
from linkbot.motion.sampling import at_ticks, round_trip
from linkbot.motion.scaling import joint_scale, scene_scale
from linkbot.motion.settings import changed
from linkbot.motion.training import train_on
from linkbot.motion.unroll import Window
from linkbot.storage.demonstrations import write_episode
from linkbot.values.episode import Episode, Motion
from linkbot.values.event import Event

TICK = SETTINGS.tick
REST = throw(1).poses[0]
IMAGINED_PACES = (1.7, 2.1, 2.55, 3.1, 3.7, 4.2)
TEST_SPEEDS = (5, 5.75, 6.25, 7, 7.5, 8.25)  # radians a second; none is shown or imagined
GOALS = 8


def paced_controller(shown, seed):
    """The MTRNN with the speed as an input, as in the paper, so that it can be asked for any throw."""
    speeds = np.log([[speed] for speed, _ in shown])
    seeing = scene_scale(np.log([[SLOW_SPEEDS[0]], [IMAGINED_PACES[-1] * USUAL_SPEED]]))
    lessons = [
        Lesson(episode.words, scene, round_trip(at_ticks(episode.motion, TICK), REST, TICK))
        for scene, (_, episode) in zip(seeing.inward(speeds), shown, strict=True)
    ]
    settings = changed(SETTINGS, {"scene_noise": 0, "persist": False})
    model = train_on(Course(lessons), JOINTS, REST, ("speed",), seeing, settings, seed).model

    def perform(sentence, speed):
        """Whatever the network gives, even where the robot would refuse it."""
        (attempt,) = attempts(model, [tuple(sentence.split())], seeing.inward(np.log([[speed]])))
        return Motion(JOINTS, np.arange(len(attempt.poses)) * TICK, attempt.poses)

    return perform


def both_words_at_once(shown, seed):
    """The paper's network before mental training: an input a word, and idle joints left free in training."""
    words, random = ("throw", *TURNS), np.random.default_rng(seed)
    paths = [at_ticks(next(one.motion for one in shown if one.words == (word,)), TICK) for word in words]
    scale, steps = joint_scale(paths, REST), len(paths[0]) + 4
    wiring = Wiring(len(JOINTS), 0, len(words), 64, 32, len(JOINTS))
    network = Network(wiring, wiring.random_weights(random), (2, 12), 2)
    inputs = np.zeros((steps, STREAMS, wiring.inputs), np.float32)
    gains = np.zeros((steps, STREAMS, len(JOINTS)), np.float32)
    for stream in range(STREAMS):
        path = paths[stream % len(words)]
        gains[:, stream] = moving = np.ptp(path, axis=0) > 0.1
        inputs[:, stream, : len(JOINTS)] = moving * scale.inward(
            path[np.clip(range(-4, steps - 4), 0, len(path) - 1)]
        )
        inputs[:, stream, len(JOINTS) + stream % len(words)] = 1
    fit(network, iter(lambda: Window(inputs, 0 * gains, gains), None), 600, 0.004)

    def perform(sentence, _):
        cues = np.tile(np.isin(words, sentence.split()).astype(np.float32), (steps, 1, 1))
        poses = scale.outward(network.run(network.blank_state(), cues).poses[4:, 0])
        return Motion(JOINTS, np.arange(len(poses)) * TICK, poses)

    return perform


def replayed(referee, moves, folder):
    """A motion as the robot performs it, from rest and back, kept within the guard's ranges and speed."""
    robot, file = referee.simulation, folder / "motion.csv"
    low, high = np.array([robot.setup.robot.joints[i].range for i in robot.setup.robot.columns(JOINTS)]).T
    poses = np.vstack([REST, np.clip(moves.poses[1:], low + 1e-3, high - 1e-3), REST])
    stride = 0.99 * robot.setup.robot.limits.speed * np.diff(moves.times).min()
    for before, pose in itertools.pairwise(poses[:-1]):
        np.clip(pose, before - stride, before + stride, out=pose)
    write_episode(file, Episode("", (), Motion(JOINTS, np.append(moves.times, moves.times[-1] + 1), poses)))
    outcomes = []
    robot.lockstep.tap("outcome", outcomes.append)

    def act():
        robot.lockstep.send("instruction", Event(robot.lockstep.now, "replay", fields={"file": str(file)}))
        robot.lockstep.run(20, until=lambda: outcomes)
        assert outcomes[0].kind == "finished", outcomes[0]

    return referee.throw(act)


def errors(made, ideal, seconds=0.0):
    """Against the teacher's throw in the same physics. Joints count for its first `seconds`."""
    times = np.arange(0, seconds, 0.02)
    found = {
        "release velocity, m/s": np.linalg.norm(made.velocity - ideal.velocity),
        "release angle, deg": np.degrees(abs(made.angle - ideal.angle)),
        "release time, ms": 1000 * abs(made.seconds - ideal.seconds),
        "landing, cm": 100 * np.linalg.norm(made.landing - ideal.landing),
    }
    if seconds:
        gaps = (made.motion.at(times) - ideal.motion.at(times))[:, :3]
        found["torso and arm, deg"] = np.degrees(np.sqrt(np.mean(gaps**2)))
    return found


def throws(seed, folder):
    """Yields the task, the controller and the errors of each throw."""
    shown = throw_sets.shown_throws(seed)
    speeds = [*SLOW_SPEEDS, *[USUAL_SPEED] * (len(shown) - len(SLOW_SPEEDS))]
    wishes = [
        *(f"throw {n} = throw x{pace}" for n, pace in enumerate(IMAGINED_PACES)),
        "throw left",
        "throw right",
    ]
    examples = motion.imagined(shown, wishes, seed=seed)
    real = list(zip(speeds, shown, strict=True))
    imagined = [
        (pace * USUAL_SPEED, replace(one, words=("throw",)))
        for pace, one in zip(IMAGINED_PACES, examples, strict=False)
    ] + [(USUAL_SPEED, one) for one in examples[-2:]]
    controllers = {"before": paced_controller(real, seed), "after": paced_controller(real + imagined, seed)}
    quickest = shown[len(SLOW_SPEEDS) - 1].motion

    def sped_up(_, speed):
        times = quickest.times * SLOW_SPEEDS[-1] / speed
        clock = np.arange(0, times[-1], TICK)
        return Motion(JOINTS, clock, replace(quickest, times=times).at(clock))

    def as_fast_as_shown(sentence, _):
        return controllers["before"](sentence, SLOW_SPEEDS[-1])

    fast = controllers | {"before, as fast as shown": as_fast_as_shown, "a slow throw sped up": sped_up}
    composing = controllers | {"before, both words at once": both_words_at_once(shown[4:], seed)}
    motion.save(folder / "throws.safetensors", motion.train("throws", seed=seed).model)
    with Simulation(
        robot=field.FIELD_ROBOT, model=[str(folder / "throws.safetensors")], frozen=True
    ) as robot:
        referee = Referee(robot)
        for speed in TEST_SPEEDS:
            ideal = replayed(referee, throw(speed), folder)
            for name, perform in fast.items():
                yield "fast", name, errors(replayed(referee, perform("throw", speed), folder), ideal)
        ideal = replayed(referee, throw(FAST * USUAL_SPEED), folder)
        yield (
            "fast",
            "after, as shipped and told",
            errors(referee.throw(lambda: robot.say("throw fast")), ideal),
        )
        for side in TURNS:
            sentence, taught = f"throw {side}", throw(USUAL_SPEED, side)
            ideal = replayed(referee, taught, folder)
            for name, perform in composing.items():
                made = replayed(referee, perform(sentence, USUAL_SPEED), folder)
                yield "composed", name, errors(made, ideal, taught.duration)
            made = referee.throw(lambda sentence=sentence: robot.say(sentence))
            yield "composed", "after, as shipped and told", errors(made, ideal, taught.duration)


def aims(seed, _):
    """The robot looks around once. Only when the goal is hidden does it turn to it, and sway its torso."""
    with mock.patch("linkbot.stack.field.load_spatial_model", return_value=train_spatial(seed)):
        robot = Simulation(robot=field.FIELD_ROBOT, frozen=True)
    with robot:
        referee, scenes = Referee(robot), []
        robot.lockstep.tap("scene", scenes.append)
        for goal in field.random_goals(np.random.default_rng([seed, 1]), (GOALS,)):
            referee.put_goal(goal)
            robot.say("show the goal")
            robot.perform("search goal")
            robot.say("hide the goal")
            robot.perform("aim goal")
            worst = referee.worst_aim(goal, lambda: robot.say("keep aiming"))
            (remembered,) = scenes[-1].objects
            assert not remembered.colour, "the goal was not hidden"
            distance, bearing = field.to_polar(np.array(remembered.position)) - goal
            found = {"aim, deg": worst, "bearing, deg": np.degrees(abs(bearing))}
            yield "hidden goal", "spatial network", found | {"distance, %": 100 * abs(distance) / goal[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    parser.add_argument("--only", choices=["throws", "aim"])
    options = parser.parse_args()
    results = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        for seed in options.seeds:
            for experiment in {"throws": [throws], "aim": [aims], None: [throws, aims]}[options.only]:
                for task, controller, found in experiment(seed, Path(folder)):
                    for measure, error in found.items():
                        results[task, measure, controller][seed].append(error)
            print(f"Seed {seed} done, at {time.process_time():.0f} s of CPU.", flush=True)
    means = {key: np.array([np.mean(one) for one in by_seed.values()]) for key, by_seed in results.items()}
    for key in sorted(means):
        worst = max(map(max, results[key].values()))
        print(f"{key[0]:12}{key[1]:23}{key[2]:28} mean {means[key].mean():7.3f}, worst {worst:7.3f}")
    for task, measure, target in (
        ("fast", "release velocity, m/s", 4),
        ("composed", "torso and arm, deg", 2),
    ):
        named = {key[2]: value for key, value in means.items() if key[:2] == (task, measure)}
        for name in (name for name in named if name.startswith("after")):
            before = np.min([value for other, value in named.items() if other.startswith("before")], axis=0)
            print(
                f"{task}, {measure}, {name}: cut {before.mean() / named[name].mean():.1f}x, by seed "
                f"{np.round(before / named[name], 1)} (target {target}x)"
            )
    if aim := results.get(("hidden goal", "aim, deg", "spatial network")):
        print(f"Worst hidden aim, by seed: {np.round([max(one) for one in aim.values()], 2)} (target 3)")


if __name__ == "__main__":
    main()
