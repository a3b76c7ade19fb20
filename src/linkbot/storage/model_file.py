"""The model file of every network: safetensors, with one JSON value for each metadata field."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import safetensors
import safetensors.numpy

from linkbot.storage.atomic import write_atomically
from linkbot.values.errors import LinkbotError

FORMAT_VERSION = 1
MAX_BYTES = 1 << 30
_NUMBERS = ("F16", "F32", "F64", "I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64", "BOOL")
_LARGEST = np.finfo(np.float32).max  # networks run in single precision


@dataclass(frozen=True)
class ModelFile:
    """An opened model file. Its kind and metadata are read at once, its arrays on demand."""

    path: Path
    kind: str
    fields: dict[str, Any]

    def metadata[T](self, kind: str, schema: type[T]) -> T:
        if self.kind != kind:
            raise LinkbotError(
                f"{self.path} is a model of kind {self.kind[:40]}, and this needs one of kind {kind}."
            )
        try:
            return msgspec.convert(self.fields, schema)
        except msgspec.ValidationError as error:
            raise self.damaged(str(error)) from error

    def array(self, name: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
        with safetensors.safe_open(self.path, "np") as file:
            if name not in file.keys():  # noqa: SIM118 (not a dict)
                raise self.damaged(f"it lacks the array `{name}`")
            found, kind = tuple(file.get_slice(name).get_shape()), file.get_slice(name).get_dtype()
            if shape is not None and found != shape:
                raise self.damaged(f"the array `{name}` has the shape {found[:8]}, not {shape}")
            if kind not in _NUMBERS or not 0 < len(found) <= 8 or max(found) > MAX_BYTES:
                raise self.damaged(f"the array `{name}` is of type {kind} and shape {found[:8]}")
            array: np.ndarray = file.get_tensor(name)
        if not (np.abs(array) <= _LARGEST).all():
            raise self.damaged(f"the array `{name}` holds NaN or infinity")
        return array

    def damaged(self, cause: str) -> LinkbotError:
        return LinkbotError(f"{self.path} is damaged ({cause}); restore it, or train it again.")


def save_model(path: Path, kind: str, metadata: object, arrays: Mapping[str, np.ndarray]) -> None:
    """`metadata` is a msgspec struct or a dataclass."""
    header = {
        name: msgspec.json.encode(value).decode() for name, value in msgspec.to_builtins(metadata).items()
    }
    header |= {"format_version": str(FORMAT_VERSION), "kind": kind}
    packed = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    write_atomically(path, safetensors.numpy.save(packed, header))


def open_model(path: Path) -> ModelFile:
    foreign = LinkbotError(f"{path} is not a whole linkbot model; make one with `linkbot train`.")
    if not path.is_file():
        raise LinkbotError(
            f"There is no model file {path}; check the name, or make one with `linkbot train`."
        )
    if path.stat().st_size > MAX_BYTES:
        raise LinkbotError(f"{path} is over the limit of 1 GiB for a model; check that it is the right file.")
    try:
        with safetensors.safe_open(path, "np") as file:
            header = dict(file.metadata() or {})
        version, kind = int(header.pop("format_version")), header.pop("kind")
        fields = {name: msgspec.json.decode(text) for name, text in header.items()}
    except KeyError as error:
        raise LinkbotError(
            f"{path} lacks the field {error} of a linkbot model; make one with `linkbot train`."
        ) from error
    except (safetensors.SafetensorError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise foreign from error
    if version > FORMAT_VERSION:
        raise LinkbotError(f"{path} has format version {version}, from a newer linkbot; upgrade to open it.")
    return ModelFile(path, kind, fields)
