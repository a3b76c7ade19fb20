import sys

import click

_SENTENCE = "hit red slowly"
_NEXT = """
To talk to the robot yourself, run

    {program} run

and say or type "please hit the green bell fast", "point left slowly" or "stop".
For the iCub, add --robot icub and try "before you put the guitar on the left point to the violin"."""


@click.command()
@click.option(
    "--video", default="demo.mp4", show_default=True, help="Where the video goes if there is no display."
)
def command(video: str) -> None:
    """Play "hit red slowly" to the simulated NAO."""
    import tempfile
    from pathlib import Path

    import soundfile

    from linkbot.nodes.running import run_graph
    from linkbot.speech.audio import RATE
    from linkbot.speech.voice import synthesise
    from linkbot.stack.graph import has_display
    from linkbot.stack.options import Options

    with tempfile.TemporaryDirectory() as folder:
        wav = Path(folder) / "command.wav"
        soundfile.write(wav, synthesise(_SENTENCE), RATE)
        status = run_graph(Options(wav=(str(wav),), frozen=True, video="" if has_display() else video))
    if status == 0:
        click.echo(_NEXT.format(program=sys.argv[0]), err=True)
    sys.exit(status)
