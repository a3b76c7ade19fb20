"""Demonstration folders: `demos.csv` with the columns `file` and `sentence`, and one CSV an episode."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from linkbot.motion.limits import MAX_EPISODES, MAX_SECONDS
from linkbot.storage.atomic import write_atomically
from linkbot.storage.tables import Table, as_text, read_table
from linkbot.values.episode import Episode, Floats, Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.words import Words, split_words

INDEX = "demos.csv"
MOST_BYTES = 4 << 30
_SCENE = "scene."
_WIDEST_ANGLE = 6.5  # radians: a little over a full turn
_IN_DEGREES = re.compile(r"[(\[](deg|degrees|°)[)\]]$", re.IGNORECASE)


def read_demonstrations(folder: Path) -> list[Episode]:
    """Each episode is named by its file. `folder` may also be the index file itself."""
    folder = folder.parent if folder.name.casefold() == INDEX else folder
    index_file = _find(folder, INDEX)
    if index_file is None:
        raise LinkbotError(
            f"There is no {folder / INDEX}; give a folder that lists its episodes in that file."
        )
    index = read_table(index_file, "file", "sentence")
    files, sentences = index.column("file"), index.column("sentence")
    if not 0 < len(index.rows) <= MAX_EPISODES:
        raise LinkbotError(f"{index_file} lists {len(index.rows)} episodes; list from 1 to {MAX_EPISODES}.")
    listed = []
    for row, cells in enumerate(index.rows):
        name, words = cells[files].strip().replace("\\", "/"), split_words(cells[sentences])
        if not name or not words:
            raise index.fault(
                row, f"the {'sentence' if name else 'file'} is empty; fill it in, or delete the row"
            )
        file = _find(folder, name) or _find(folder, f"{name}.csv")
        if file is None:
            raise index.fault(row, f"there is no file {name}; check the name, or delete the row")
        listed.append((file, str(PurePosixPath(name).with_name(file.name)), words))
    if sum(file.stat().st_size for file, _, _ in listed) > MOST_BYTES:
        raise LinkbotError(f"{index_file} lists over the limit of 4 GiB of episodes; list fewer.")
    episodes, headers = [], []
    for file, name, words in listed:
        table = read_table(file, "time", span=MAX_SECONDS)
        episodes.append(_episode(table, name, words))
        headers.append(replace(table, rows=[], row_numbers=[]))
    return _with_same_columns(episodes, headers)


def read_motion(file: Path) -> Motion:
    return _episode(read_table(file, "time", span=MAX_SECONDS), file.name, ()).motion


def write_episode(file: Path, episode: Episode) -> None:
    motion, scene = episode.motion, list(episode.scene.values())
    header = ["time", *motion.joints, *(_SCENE + name for name in episode.scene)]
    # Adding zero turns -0.0 into 0.0.
    rows = (
        np.column_stack([motion.times, motion.poses, np.tile(scene, (len(motion.times), 1))]).round(6) + 0.0
    )
    _write(file, [list(map(as_text, header)), *([f"{value:.16g}" for value in row] for row in rows)])


def write_demonstrations(folder: Path, episodes: Sequence[Episode]) -> None:
    """Each episode goes to the file of its name, and the index is written last."""
    names = [file_name(episode) for episode in episodes]
    for name, episode in zip(names, episodes, strict=True):
        write_episode(folder / name, episode)
    rows = [[as_text(name), as_text(" ".join(one.words))] for name, one in zip(names, episodes, strict=True)]
    _write(folder / INDEX, [["file", "sentence"], *rows])


def write_episodes(folder: Path, episodes: Sequence[Episode]) -> None:
    """Episode files with no index. They never replace the files of a demonstration folder."""
    files = [folder / file_name(episode) for episode in episodes]
    for file in filter(Path.exists, files):
        if any(_find(above, INDEX) for above in (folder, file.parent)):
            raise LinkbotError(
                f"{file} is a demonstration, which this would replace; choose an empty folder."
            )
    for file, episode in zip(files, episodes, strict=True):
        write_episode(file, episode)


def file_name(episode: Episode) -> str:
    """The episode's name as a path that stays inside a folder."""
    path = PurePosixPath(episode.name)
    name = path.name if path.is_absolute() or ".." in path.parts else str(path)
    return name if path.suffix.lower() in (".csv", ".tsv", ".txt") else f"{name}.csv"


def _episode(table: Table, name: str, words: Words) -> Episode:
    clock = table.column("time")
    features = [column for column, title in enumerate(table.header) if title.casefold().startswith(_SCENE)]
    joints = [column for column in range(len(table.header)) if column != clock and column not in features]
    where = f"{table.path}, row {table.header_row}"
    if not joints or len(table.rows) < 2:
        raise LinkbotError(f"{where}: an episode needs a joint column and two rows or more; record it again.")
    for title in filter(_IN_DEGREES.search, table.header):
        if not title.casefold().startswith(_SCENE):
            raise LinkbotError(f"{where}: `{title}` is in degrees; convert it to radians.")
    values = table.numbers()
    times, poses = values[:, clock] - values[0, clock], values[:, joints]
    _check_times(table, times)
    for row, column in np.argwhere(np.abs(poses) > _WIDEST_ANGLE)[:1]:
        joint, angle = table.header[joints[column]], poses[row, column]
        raise table.fault(
            row, f"`{joint}` is {angle:g}, which looks like degrees; convert the file to radians"
        )
    # What counts is the scene when the motion starts; later the arm may hide or move things.
    seen = np.median(values[times <= times[-1] / 4][:, features], axis=0)
    scene = {
        table.header[column][len(_SCENE) :].casefold(): float(value)
        for column, value in zip(features, seen, strict=True)
    }
    fresh = np.diff(times, prepend=-1) > 0  # a coarse clock stamps two rows alike
    return Episode(
        name, words, Motion(tuple(table.header[c] for c in joints), times[fresh], poses[fresh]), scene
    )


def _check_times(table: Table, times: Floats) -> None:
    for row in np.flatnonzero(np.diff(times) < 0)[:1]:
        raise table.fault(
            row + 1, f"time runs backwards by {times[row] - times[row + 1]:g} s; sort or mend the rows"
        )
    if times[-1] == 0:
        raise table.fault(1, "time stands still; give each row its time in seconds")
    for row in np.flatnonzero(times > MAX_SECONDS)[:1]:
        raise table.fault(
            row,
            f"time passes the limit of {MAX_SECONDS} s for an episode; give it in seconds, or split the file",
        )


def _with_same_columns(episodes: list[Episode], tables: list[Table]) -> list[Episode]:
    """Columns may differ in order and letter case. The commonest set is taken to be the right one."""
    columns = [frozenset(title.casefold() for title in table.header) for table in tables]
    counts = Counter(columns)
    usual = columns.index(max(counts, key=lambda names: (counts[names], len(names))))
    for table, own in zip(tables, columns, strict=True):
        where, model = f"{table.path}, row {table.header_row}", tables[usual]
        for title in model.header:
            if title.casefold() not in own:
                raise LinkbotError(
                    f"{where}: the column `{title}` is missing, which {model.path.name} has; add it."
                )
        for title in table.header:
            if title.casefold() not in columns[usual]:
                raise LinkbotError(
                    f"{where}: the column `{title}` is missing from {model.path.name}; add it there."
                )
    spelling = {joint.casefold(): joint for joint in episodes[usual].motion.joints}
    return [
        replace(
            one, motion=replace(one.motion, joints=tuple(spelling[j.casefold()] for j in one.motion.joints))
        )
        for one in episodes
    ]


def _find(folder: Path, name: str) -> Path | None:
    """Folders made on Windows or macOS may spell a name in another letter case."""
    file = folder / name
    if file.is_file():
        return file
    others = file.parent.iterdir() if file.parent.is_dir() else ()
    return next(
        (other for other in others if other.name.casefold() == file.name.casefold() and other.is_file()), None
    )


def _write(file: Path, rows: Iterable[Sequence[str]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    write_atomically(file, text.getvalue().encode())
