"""What the gazebo backend says of an install that will not do."""

import pytest

from linkbot.backends.backend import Link
from linkbot.backends.gazebo import connect
from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.values.errors import LinkbotError


@pytest.mark.parametrize(
    ("version", "address", "cause"),
    [
        ("7.9.0", "", "neither Harmonic nor Ionic"),
        ("8.14.0", "", "cannot import gz.transport13 and gz.msgs10"),
        ("9.5.0", "", "cannot import gz.transport14 and gz.msgs11"),
        ("9.5.0", "127.0.0.1:11345", "cannot name a Gazebo partition"),
    ],
)
def test_the_error_names_the_cause(tmp_path, monkeypatch, version, address, cause):
    (tmp_path / "gz").write_text(f"#!/bin/sh\necho {version}\n")
    (tmp_path / "gz").chmod(0o755)
    (tmp_path / "gz.py").write_text("raise ImportError\n")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(LinkbotError, match=cause):
        connect(Link(load_robot("nao"), load_layout("bells"), (), address))
