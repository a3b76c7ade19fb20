"""Spreadsheets with a row for an instruction: expected results, and an experimenter's marks."""

import contextlib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from linkbot.storage.tables import Table, read_table
from linkbot.values.errors import LinkbotError


@dataclass(frozen=True)
class Line:
    table: Table
    row: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def fault(self, cause: str) -> LinkbotError:
        return self.table.fault(self.row, cause)

    def is_about(self, bag: Path) -> bool:
        """A row that names no bag is about any."""
        named = PurePosixPath(self["bag"].replace("\\", "/")).parts
        own = bag.resolve().parts[-len(named) :] if named else ()
        return list(map(_plain, named)) == list(map(_plain, own))

    def keyword(self, column: str) -> str:
        return unicodedata.normalize("NFKC", self[column]).lower().rstrip(".")

    def instruction(self, count: int) -> int:
        cell = self["instruction"]
        with contextlib.suppress(ValueError):
            if (number := float(cell.replace(",", "."))) in range(1, count + 1):
                return int(number)
        raise self.fault(f"'{cell[:40]}' is no instruction; the bag has the numbers 1 to {count}")


class Sheet:
    def __init__(self, file: Path, *keys: str) -> None:
        self._table = read_table(file, *keys)
        self.columns = [title.casefold() for title in self._table.header]

    def require(self, *columns: str) -> None:
        for column in columns:
            self._table.column(column)

    def lines(self) -> Iterator[Line]:
        for row, cells in enumerate(self._table.rows):
            texts = (" ".join(cell.split()) for cell in cells)
            yield Line(self._table, row, dict(zip(self.columns, texts, strict=True)))


def _plain(name: str) -> str:
    """A spreadsheet turns the name 007 into 7."""
    return name.lstrip("0") if name.isdecimal() else unicodedata.normalize("NFKC", name).casefold()
