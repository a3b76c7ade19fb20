import subprocess
import sys


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "linkbot", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "transcribe" in shown.stdout
    assert "numpy" not in shown.stderr
