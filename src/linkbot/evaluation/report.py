"""The self-contained HTML report that every evaluation writes."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from linkbot.storage.atomic import write_atomically


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[str | Table | Figure]  # a string is a paragraph of plain text


def write_report(file: Path, title: str, sections: Sequence[Section]) -> None:
    pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    pages.tests["table"] = lambda part: isinstance(part, Table)
    pages.filters["png"] = _png
    write_atomically(file, pages.get_template("report.html").render(title=title, sections=sections).encode())


def _png(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return base64.b64encode(image.getvalue()).decode()
