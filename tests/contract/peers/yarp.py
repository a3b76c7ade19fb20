import json
import os
import signal
import subprocess
from pathlib import Path

import cv2
import numpy as np
from contract.peer import Peer, free_port

from linkbot.backends.yarp_axes import Axes, load_wiring
from linkbot.nodes.client import wait_for

PREFIX = Path(__file__).parents[3] / ".venv" / "peers" / "yarp"

# The axes of the robot iCubGenova11, in its order and with its limits in degrees.
ARM = {
    "shoulder_pitch": (-95.5, 8),
    "shoulder_roll": (0, 160),
    "shoulder_yaw": (-32, 80),
    "elbow": (15, 106),
    "wrist_prosup": (-85, 85),
    "wrist_pitch": (-70, 25),
    "wrist_yaw": (-15, 35),
    "hand_finger": (10, 60),
    "thumb_oppose": (10, 90),
    "thumb_proximal": (0, 90),
    "thumb_distal": (0, 180),
    "index_proximal": (0, 90),
    "index_distal": (0, 180),
    "middle_proximal": (0, 90),
    "middle_distal": (0, 180),
    "pinky": (0, 270),
}
PARTS = {
    "torso": {"torso_yaw": (-50, 50), "torso_roll": (-30, 30), "torso_pitch": (-20, 70)},
    "head": {
        "neck_pitch": (-30, 22),
        "neck_roll": (-20, 20),
        "neck_yaw": (-45, 45),
        "eyes_tilt": (-30, 30),
        "eyes_version": (-30, 30),
        "eyes_vergence": (0, 45),
    },
    "left_arm": {f"l_{name}": limits for name, limits in ARM.items()},
    "right_arm": {f"r_{name}": limits for name, limits in ARM.items()},
}
# An odd width, so that rows are padded. The left half is red, and the right half blue.
PICTURE = np.zeros((240, 321, 3), np.uint8)
PICTURE[:, :160, 0] = PICTURE[:, 160:, 2] = 200


class Yarp(Peer):
    """Real yarpserver and yarpdev. The fake motors jump to each command, and the camera shows a still."""

    backend, robot = "yarp", "icub"

    @classmethod
    def missing(cls):
        return "" if (PREFIX / "installed").exists() else "YARP is missing; run tests/contract/install."

    def start(self):
        self.processes, port = {}, free_port()
        self.server = f"127.0.0.1:{port}"
        self.address = f"{self.server}/icub"
        self.environment["PATH"] = f"{PREFIX / 'bin'}:{os.environ['PATH']}"
        self.axes = Axes(
            self.description, load_wiring(), dict(x for part in PARTS.values() for x in part.items()), ()
        )
        (self.folder / "yarp.conf").write_text(f"127.0.0.1 {port} yarp\n")
        self._run("server", "yarpserver", "--ip", "127.0.0.1", "--socket", port, "--write")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._run("operator", "python", "-I", Path(__file__).parents[1] / "yarp_operator.py", **pipes)
        self.ask("wait", "/root")
        self.start_robot()

    def start_robot(self, prefix="/icub", parts=PARTS, camera="cam/left", picture=PICTURE):
        for part, axes in parts.items():
            lists = (axes, *zip(*axes.values(), strict=True))
            names, low, high = (f"({' '.join(map(str, values))})" for values in lists)
            options = ["--GENERAL::Joints", len(axes), "--GENERAL::AxisName", names, "--period", 0.01]
            limits = ["--LIMITS::Min", low, "--LIMITS::Max", high]
            self._device(f"{prefix}/{part}", "controlBoard_nws_yarp", "fakeMotionControl", *options, *limits)
        still, port = self.folder / f"{prefix.strip('/')}.ppm", f"{prefix}/{camera}"
        cv2.imwrite(str(still), picture[..., ::-1])
        options = ["--src", still, "--period", 0.1, "--fakeFrameGrabber_rpc_port", f"{prefix}/grabber"]
        self._device(port, "frameGrabber_nws_yarp", "fakeFrameGrabber", *options)
        self.ask("wait", port)
        self.ask("open", [f"{prefix}/{part}" for part in parts])
        # The fakes start at zero, which is outside the elbow's range.
        near_rest = {axis: angle + 3 for axis, angle in self.axes.angles(self.description.rest_pose).items()}
        self.ask("place", prefix, near_rest | {"r_elbow": 70})

    def stop_robot(self, prefix="/icub"):
        self.ask("close", prefix)
        self._end([name for name in self.processes if name.startswith(f"{prefix}/")])

    def stop(self):
        self._end(list(self.processes))

    def reset(self):
        self.restore()

    def ask(self, *words):
        """Call the function of this name in yarp_operator.py."""
        operator = self.processes["operator"]
        print(json.dumps(words), file=operator.stdin, flush=True)
        answer = operator.stdout.readline()
        assert answer, (self.folder / "operator.log").read_text()[-2000:]
        return json.loads(answer)

    def joints(self):
        return self.axes.pose(self.ask("angles", "/icub"), self.description.rest_pose)

    def commands(self):
        """Of the left arm, from the first call on: a second reader on the port that linkbot writes to."""
        still = self.axes.angles(self.description.rest_pose)
        sent = self.ask("tap", "/icub/left_arm")
        return [self.axes.pose(still | angles, self.description.rest_pose) for angles in sent]

    def cut(self):
        self._signal_boards(signal.SIGSTOP)

    def restore(self):
        self._signal_boards(signal.SIGCONT)

    def ignore(self):
        self.ask("switch", "/icub", "l_shoulder_pitch", "IDLE")
        wait_for(lambda: self.ask("modes", "/icub")["l_shoulder_pitch"] == "IDLE", "the idle mode")

    def unreachable(self):
        return f"127.0.0.1:{free_port()}/icub", {}

    def without_library(self):
        folders = os.environ["PATH"].split(":")
        path = ":".join(folder for folder in folders if not Path(folder, "yarp").exists())
        return self.hiding("yarp") | {"PATH": path}

    def _device(self, port, wrapper, device, *options):
        bundle = ["--device", "deviceBundler", "--wrapper_device", wrapper, "--attached_device", device]
        self._run(port, "yarpdev", *bundle, "--name", port, *options)

    def _run(self, name, program, *words, **pipes):
        own = {"YARP_CONFIG_HOME": str(self.folder), "YARP_DATA_DIRS": str(PREFIX / "share" / "yarp")}
        with (self.folder / f"{name.replace('/', '_')}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                [PREFIX / "bin" / program, *map(str, words)],
                env=os.environ | own | {"YARP_NAMESPACE": "/root"},
                cwd=self.folder,
                **{"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log} | pipes,
            )

    def _signal_boards(self, number):
        for part in PARTS:
            self.processes[f"/icub/{part}"].send_signal(number)

    def _end(self, names):
        for process in map(self.processes.pop, names):
            with process:
                process.kill()
