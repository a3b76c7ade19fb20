"""The motions that a user showed by hand: their demonstrations in the profile, and their network."""

import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from linkbot.storage.demonstrations import INDEX, read_demonstrations, write_demonstrations
from linkbot.storage.profile import Profile
from linkbot.values.episode import Episode, Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.words import Words

_TAIL = 600  # bytes


class ShownMotions:
    """Training runs in a process of its own, behind the rest of the stack."""

    def __init__(self, profile: Profile, robot: str, *options: str) -> None:
        """`options` are for `linkbot train`."""
        self._profile, self._options = profile, options
        self._folder, self._model = profile.demonstrations(robot), profile.motion_model(robot)
        self._index = self._folder / INDEX
        self._draft = self._model.with_name(f".{uuid.uuid4().hex[:8]}.safetensors")
        self.episodes = self._stored()
        self._training: subprocess.Popen[bytes] | None = None

    @property
    def training(self) -> bool:
        return self._training is not None

    @property
    def trained(self) -> bool:
        return self._model.exists()

    @property
    def progress(self) -> str:
        return self._last_line() if self._training else ""

    def sentences(self) -> list[Words]:
        return list(dict.fromkeys(episode.words for episode in self.episodes))

    def last_file(self, words: Words) -> Path:
        return self._folder / [episode.name for episode in self.episodes if episode.words == words][-1]

    def out_of_date(self) -> bool:
        return bool(self.episodes) and (
            not self._model.exists() or self._model.stat().st_mtime < self._index.stat().st_mtime
        )

    def add(self, words: Words, motion: Motion) -> None:
        self._profile.create()
        name = f"{'-'.join(filter(str.isalnum, words))[:60]}-{uuid.uuid4().hex[:6]}.csv".lstrip("-")
        episodes = [*self._stored(), Episode(name, words, motion)]
        write_demonstrations(self._folder, episodes)
        self.episodes = episodes

    def forget(self, words: Words) -> None:
        """Put its demonstrations aside, as a folder that still trains, and drop the network."""
        self.close()
        gone = [episode for episode in self.episodes if episode.words == words]
        write_demonstrations(self._profile.folder / "forgotten" / Path(gone[0].name).stem, gone)
        self._model.unlink(missing_ok=True)
        self.episodes = [episode for episode in self._stored() if episode.words != words]
        if self.episodes:
            write_demonstrations(self._folder, self.episodes)
        else:
            self._index.unlink()
        for episode in gone:
            (self._folder / episode.name).unlink(missing_ok=True)

    def forget_all(self) -> None:
        """Put the demonstrations and the network aside."""
        self.close()
        aside = self._profile.folder / "forgotten" / f"{self._folder.name}-{uuid.uuid4().hex[:6]}"
        aside.mkdir(parents=True)
        if self._folder.exists():
            self._folder.replace(aside)
        if self.trained:
            self._model.replace(aside / self._model.name)
        self.episodes = []

    def train(self) -> None:
        self.close()
        if not self.episodes:
            return
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (read when the training ends)
        self._began = time.time()
        command = [sys.executable, "-m", "linkbot", "train", str(self._folder), "--out", str(self._draft)]
        # A session of its own, or Ctrl-C would make it save a half-trained network.
        self._training = subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", "nice", *command, *self._options],
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
        )

    def finished(self) -> bool:
        """True once, when a new network is in place. Raises LinkbotError if the training failed."""
        if self._training is None or self._training.poll() is None:
            return False
        status, self._training = self._training.returncode, None
        last_line = self._last_line()
        self._log.close()
        if status:
            raise LinkbotError(f"I could not learn from the demonstrations, which I have kept. {last_line}")
        # Dated by its start, so that a demonstration added meanwhile still counts as new.
        os.utime(self._draft, (self._began, self._began))
        self._draft.replace(self._model)
        return True

    def close(self) -> None:
        if self._training:
            self._training.kill()
            self._training.wait()
            self._training = None
            self._log.close()
            self._draft.unlink(missing_ok=True)

    def _stored(self) -> list[Episode]:
        """Another run with this profile may have added some."""
        return read_demonstrations(self._folder) if self._index.exists() else []

    def _last_line(self) -> str:
        log = self._log.fileno()
        tail = os.pread(log, _TAIL, max(0, os.fstat(log).st_size - _TAIL))
        return (tail.decode(errors="replace").strip().splitlines() or [""])[-1]
