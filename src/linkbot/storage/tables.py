"""CSV tables as spreadsheets and people save them."""

import csv
import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from linkbot.storage.lines import text_lines
from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError

MOST_LINES = 400_000
MOST_COLUMNS = 1000
_SEPARATORS = ",;\t|"
_TITLE_LINES = 30  # how far down the header may be
_UNITS = "s|sec|seconds|rad|radians"
_UNIT = re.compile(rf"\s*[(\[]({_UNITS})[)\]]$", re.IGNORECASE)
_UNIT_CELL = re.compile(rf"\W*({_UNITS})?\W*", re.IGNORECASE)
_REMARKS = re.compile("(remark|note|comment)s?", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    header_row: int
    rows: list[list[str]]  # each as long as the header
    row_numbers: list[int]  # as a spreadsheet or an editor shows them

    def column(self, name: str) -> int:
        names = [title.casefold() for title in self.header]
        if name not in names:
            raise LinkbotError(f"{self.path}, row {self.header_row}: the column `{name}` is missing; add it.")
        return names.index(name)

    def fault(self, row: int, cause: str) -> LinkbotError:
        return LinkbotError(f"{self.path}, row {self.row_numbers[row]}: {cause}.")

    def numbers(self) -> Floats:
        """Every cell as a finite number, written with a decimal point or a decimal comma."""
        try:
            values = np.array(self.rows, float)
        except ValueError:
            values = np.array([[_number(cell) for cell in row] for row in self.rows])
            self._check_decimal_marks(values)
        for row, column in np.argwhere(~np.isfinite(values))[:1]:
            cell = self.rows[row][column].strip()
            found = f"holds '{cell[:40]}', which is not a finite number" if cell else "is empty"
            raise self.fault(row, f"`{self.header[column]}` {found}; put in a value, or delete the row")
        return values

    def _check_decimal_marks(self, values: Floats) -> None:
        """Beside 0.5, the cell 1,234 might mean a thousand or about one."""
        cells = [(row, cell) for row, line in enumerate(self.rows) for cell in line]
        if np.isfinite(values).all() and any("." in cell for _, cell in cells):
            for row, cell in cells:
                if "," in cell:
                    raise self.fault(
                        row, f"'{cell}' has a comma where other cells have a point; use one mark"
                    )


def read_table(path: Path, *keys: str, span: float = math.inf) -> Table:
    """The header is the first line with a column named by one of `keys`, in any letter case.

    The table ends early, with the first row whose key is a number more than `span` past the first such.
    """
    try:
        text = text_lines(path, MOST_LINES, "'CSV UTF-8'")
        head = list(itertools.islice(text, _TITLE_LINES))
        separator, skipped = _find_header(path, head, keys)
        reader = csv.reader(itertools.chain(head[skipped:], text), delimiter=separator, skipinitialspace=True)
        titles = [_title(cell) for cell in next(reader)]
        if sum(map(bool, titles)) > MOST_COLUMNS:
            raise LinkbotError(
                f"{path} is over the limit of {MOST_COLUMNS:,} columns; delete the spare ones."
            )
        key = next((index for index, title in enumerate(titles) if title.casefold() in keys), None)
        if key is None:
            raise csv.Error(f"the column `{keys[0]}` is inside another cell")
        lines = list(
            _within(
                ((skipped + reader.line_num, row) for row in filter(None, reader) if _has_content(row)),
                key,
                span,
            )
        )
    except csv.Error as error:
        raise LinkbotError(f"{path}, row {skipped + reader.line_num}: {error}; check its quotes.") from error
    if lines and all(_UNIT_CELL.fullmatch(cell) for cell in lines[0][1]):
        del lines[0]  # a row of units under the header
    # Spreadsheets pad with nameless columns, and pandas puts its index in one.
    named = [index for index, title in enumerate(titles) if title and not _REMARKS.fullmatch(title)]
    header, width = [titles[index] for index in named], max(i for i, title in enumerate(titles) if title) + 1
    table = Table(path, header, skipped + 1, [], [number for number, _ in lines])
    for index, title in enumerate(header):
        if table.column(title.casefold()) != index:
            raise LinkbotError(f"{path}, row {skipped + 1}: two columns are named `{title}`; rename one.")
    gaps = [index for index in range(named[0], width) if not titles[index]]
    for row, (_, cells) in enumerate(lines):
        cells += [""] * (width - len(cells))
        if "".join(cells[width:]).strip() or any(cells[index].strip() for index in gaps):
            raise table.fault(
                row, f"a cell has no column name; name its column, or quote text that holds '{separator}'"
            )
        table.rows.append(cells if len(cells) == len(named) else [cells[index] for index in named])
    return table


def _within(lines: Iterator[tuple[int, list[str]]], key: int, span: float) -> Iterator[tuple[int, list[str]]]:
    first = math.nan
    for number, cells in lines:
        yield number, cells
        value = _number(cells[key]) if span < math.inf and key < len(cells) else math.nan
        first = value if math.isnan(first) else first
        if value - first > span:
            return


def _find_header(path: Path, head: list[str], keys: tuple[str, ...]) -> tuple[str, int]:
    for skipped, line in enumerate(head):
        for separator in _SEPARATORS:
            titles = [title for cell in line.split(separator) if (title := _title(cell).casefold())]
            if len(titles) > 1 and set(keys).intersection(titles):
                return separator, skipped
    raise LinkbotError(
        f"{path}, row 1: the column `{keys[0]}` is missing or stands alone; "
        "start the file with a row of column names, parted by commas."
    )


def _title(cell: str) -> str:
    return _UNIT.sub("", cell.strip().strip('"').strip())


def _has_content(cells: list[str]) -> bool:
    text = "".join(cells).strip()
    return bool(text) and not text.startswith("# ")


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return np.nan


def as_text(cell: str) -> str:
    """A leading space keeps a spreadsheet from running a cell as a formula. The reader drops it."""
    return f" {cell}" if cell.startswith(("=", "+", "-", "@")) else cell
