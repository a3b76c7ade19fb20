"""Something that happened, or that one part tells another."""

from dataclasses import dataclass, field

from linkbot.values.scene import Point


@dataclass(frozen=True)
class Event:
    stamp: float
    kind: str
    instruction: int = 0  # counts the sentences that the robot took up, from 1
    fields: dict[str, str] = field(default_factory=dict)
    objects: dict[str, Point] | None = None

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    def as_dict(self) -> dict[str, object]:
        """What `--json` prints."""
        places = {} if self.objects is None else {"objects": self.objects}
        return {
            "time": self.stamp,
            "instruction": self.instruction,
            "event": self.kind,
            **self.fields,
            **places,
        }
