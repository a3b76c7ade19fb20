"""The options of a run. `linkbot run`, the launch files and the nodes' parameters all derive from these."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import msgspec

from linkbot.values.errors import LinkbotError
from linkbot.values.paths import CONFIG
from linkbot.values.settings import Settings, read_settings


class Options(Settings, frozen=True, omit_defaults=True):
    robot: Annotated[
        Literal["nao", "icub", "icub-field"], "The robot; icub-field throws and aims, in the simulator only."
    ] = "nao"
    backend: Annotated[
        Literal["mujoco", "gazebo", "webots", "qi", "naoqi", "yarp", "none"],
        "The robot's driver, or a simulator; none only publishes household commands.",
    ] = "mujoco"
    address: Annotated[str, "Where the backend finds the robot. A password goes in LINKBOT_PASSWORD."] = ""
    core: Annotated[
        Literal["auto", "mtrnn", "esn"], "The language core; auto follows the robot and models."
    ] = "auto"
    model: Annotated[tuple[str, ...], "A model file to use in place of the shipped one."] = ()
    scene: Annotated[str, "The simulator's objects from the robot's left to its right, as red,green."] = ""
    say: Annotated[tuple[str, ...], "Work through this sentence, then exit."] = ()
    wav: Annotated[tuple[str, ...], "Work through this audio file, then exit."] = ()
    json: Annotated[bool, "Print one event a line, as JSON."] = False
    profile: Annotated[str, "Whose lessons to use and add to."] = "default"
    frozen: Annotated[bool, "Learn nothing."] = False
    viewpoint: Annotated[Literal["robot", "user"], "Whose left is meant; the user faces the robot."] = "robot"
    speech: Annotated[Literal["whisper", "vosk", "off"], "The speech recogniser."] = "whisper"
    speech_model: Annotated[str, "The recogniser's model: a size, a name or a folder."] = ""
    microphone: Annotated[str, "The microphone, by number or part of its name, or off."] = ""
    push_to_talk: Annotated[
        bool, "Listen only between two presses of Enter. The word stop is always heard."
    ] = False
    audio_rate: Annotated[int, "Samples a second on the audio topic."] = 16000
    audio_channels: Annotated[int, "Interleaved channels on the audio topic."] = 1
    stick: Annotated[
        Literal["off", "pad", "force"], "Drive the arms by a gamepad on joy, or a force stick on wrench."
    ] = "off"
    stick_button: Annotated[int, "The dead-man button on joy; 9 is the left shoulder button."] = 9
    stick_axes: Annotated[str, "The axes that jog forward, left and up, as 1,0,3. A minus reverses one."] = ""
    depth: Annotated[bool, "Give the built-in simulator's camera a depth image too."] = False
    headless: Annotated[bool, "Open no simulator window."] = False
    video: Annotated[str, "Film the simulator's run through --say or --wav into this MP4 file."] = ""
    record: Annotated[str, "Record the run into this new bag folder."] = ""
    record_audio: Annotated[bool, "Also record the microphone, which is personal data."] = False
    record_images: Annotated[bool, "Also record the camera, which is personal data."] = False
    console: Annotated[bool, "Serve the browser console."] = False
    console_host: Annotated[str, "The console's address. Any but this machine's needs a token."] = "127.0.0.1"
    console_port: Annotated[int, "The console's port."] = 8240
    nodes: Annotated[str, "Start only these nodes here, as bridge,sim_camera; the rest run elsewhere."] = ""
    namespace: Annotated[str, "The namespace of every node and topic."] = "linkbot"
    discovery: Annotated[Literal["local", "subnet"], "Who can reach the nodes, and so move the arms."] = (
        "local"
    )
    use_sim_time: Annotated[bool, "Take the time from /clock."] = False
    # Set by the command that starts the stack; no option of their own.
    collect: str = ""
    collect_speaker: str = ""
    collect_actions: str = ""
    replay: str = ""  # the bag that the player feeds in
    profiles: str = ""  # the folder that holds the profiles, where it is not the user's own
    run: str = ""  # tells this run from every other, for a node that starts again
    without: tuple[str, ...] = ()  # nodes that the graph does without
    demo: str = ""  # an audio file that the console plays when its page first opens
    launched: bool = False  # by `ros2 launch`, which keeps standard input to itself
    order: tuple[str, ...] = ()  # "say" or "wav" for each scripted step

    @property
    def script(self) -> list[tuple[str, str]]:
        """The sentences and audio files, in the order given."""
        steps = {"say": iter(self.say), "wav": iter(self.wav)}
        kinds = self.order or ("say",) * len(self.say) + ("wav",) * len(self.wav)
        return [(kind, next(steps[kind])) for kind in kinds]


@dataclass(frozen=True)
class Option:
    name: str
    help: str
    default: Any
    choices: tuple[str, ...]

    @property
    def repeats(self) -> bool:
        return isinstance(self.default, tuple)


def user_options() -> list[Option]:
    defaults, options = Options(), []
    for name, hint in get_type_hints(Options, include_extras=True).items():
        if get_origin(hint) is Annotated:
            kind, text = get_args(hint)
            choices = get_args(kind) if get_origin(kind) is Literal else ()
            options.append(Option(name, text, getattr(defaults, name), choices))
    return options


class BackendKind(Settings, frozen=True):
    robots: tuple[str, ...]
    real: bool = False
    speaks: bool = False
    hears: bool = False
    sim_time: bool = False
    remap: dict[str, str] = {}  # noqa: RUF012 (msgspec copies it)


def backend_kind(options: Options) -> BackendKind:
    return read_settings(CONFIG / "backends.yaml", dict[str, BackendKind])[options.backend]


def make_options(values: Mapping[str, Any]) -> Options:
    """Takes "true" for True and "2" for 2, as launch arguments give them."""
    try:
        options = msgspec.convert(dict(values), Options, strict=False)
    except msgspec.ValidationError as error:
        raise LinkbotError(f"An option is not valid: {error}; see `linkbot run --help`.") from error
    if not re.fullmatch(r"/?([A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", options.namespace, re.ASCII):
        raise LinkbotError(
            f"'{options.namespace}' cannot be a namespace; use letters, digits and _, as in lab/nao1."
        )
    if options.robot not in (robots := backend_kind(options).robots):
        raise LinkbotError(f"The backend {options.backend} drives only {robots[0]}; use --robot {robots[0]}.")
    if "@" in options.address:
        raise LinkbotError(
            "Others can read an address in the process list; put the password in LINKBOT_PASSWORD."
        )
    if options.backend != "mujoco" and (options.video or options.replay):
        raise LinkbotError("Only the built-in simulator can be filmed or replayed on; leave out --backend.")
    if options.backend == "none" and (options.collect or options.stick != "off"):
        raise LinkbotError("That needs a robot's arms, and --backend none has none; name another backend.")
    if options.wav and options.speech == "off":
        raise LinkbotError("--wav needs a recogniser; leave out --speech off.")
    if options.video and not options.script:
        raise LinkbotError("--video films a run that ends by itself; add --say or --wav.")
    return options
