import sys

import click

_SENTENCE = "hit red slowly"
_NEXT = """
To talk to the robot yourself, run

    {program} run --console

and open {address} in a browser. From another computer, connect with
`ssh -L {port}:127.0.0.1:{port}` first. Say or type "please hit the green bell fast" or "stop".
For the iCub, add --robot icub and try "before you put the guitar on the left point to the violin"."""


@click.command()
@click.option(
    "--video", default="demo.mp4", show_default=True, help="Where the video goes if there is no browser."
)
@click.option("--console-port", default=8240, show_default=True, help="The console's port.")
def command(video: str, console_port: int) -> None:
    """Play "hit red slowly" to the simulated NAO.

    Where there is a browser it shows there, and the robot then waits for you until Ctrl-C.
    """
    import tempfile
    from pathlib import Path

    import soundfile

    from linkbot.console.address import has_browser, open_when_served, page_address
    from linkbot.nodes.running import run_graph
    from linkbot.speech.audio import RATE
    from linkbot.speech.voice import synthesise
    from linkbot.stack.options import Options

    with tempfile.TemporaryDirectory() as folder:
        wav = Path(folder) / "command.wav"
        soundfile.write(wav, synthesise(_SENTENCE), RATE)
        if has_browser():
            # The page has its own picture of the robot, and asks before it uses a microphone.
            options = Options(
                console=True, console_port=console_port, demo=str(wav), headless=True, microphone="off"
            )
            open_when_served(options.console_host, console_port)
            sys.exit(run_graph(options))
        options = Options(wav=(str(wav),), frozen=True, video=video)
        status = run_graph(options)
    if status == 0:
        address = page_address(options.console_host, options.console_port)
        click.echo(_NEXT.format(program=sys.argv[0], address=address, port=options.console_port), err=True)
    sys.exit(status)
