"""Getting a Whisper model, shrinking it to 8 bits once, and finding it again without the network."""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file
from tokenizers import CompiledTokenizer, Tokenizer

from linkbot.values.errors import LinkbotError
from linkbot.values.paths import cache_folder

DEFAULT = "base.en"
SIZES = ("tiny.en", "base.en", "small.en", "tiny", "base", "small")
WEIGHTS = "whisper-int8.safetensors"
TOKENIZER = "tokenizer.json"
ORIGINAL = "model.safetensors"


def fetch(model: str = "", folder: Path | None = None) -> Path:
    """The folder with the converted model. `model` is a size or a folder, converted or not."""
    source = Path(model).expanduser() if model and model not in SIZES else None
    size = model.removeprefix("openai/").removeprefix("whisper-") or DEFAULT
    if source and (source / WEIGHTS).is_file():
        ready = source
    elif source and (source / ORIGINAL).is_file():
        stamp = (source / ORIGINAL).stat()
        ready = cache_folder() / f"whisper-{source.resolve().name}-{stamp.st_size}-{stamp.st_mtime_ns}"
    elif size in SIZES:
        source, ready = None, cache_folder() / f"whisper-{size}"
    else:
        raise LinkbotError(
            f"'{model}' is neither a folder with a Whisper model nor a size; choose from {', '.join(SIZES)}."
        )
    if not (ready / WEIGHTS).is_file():
        ready.mkdir(parents=True, exist_ok=True)
        _convert(source or _download(size), ready)
    if folder is None or folder.resolve() == ready.resolve():
        return ready
    folder.mkdir(parents=True, exist_ok=True)
    for name in (TOKENIZER, WEIGHTS):
        shutil.copyfile(ready / name, folder / name)
    return folder


def load(folder: Path) -> tuple[dict[str, NDArray], CompiledTokenizer]:
    try:
        with safe_open(folder / WEIGHTS, "numpy") as file:
            names = file.keys()
            weights = {name: file.get_tensor(name) for name in names}
        return weights, Tokenizer.from_file(str(folder / TOKENIZER)).compile()
    except Exception as error:  # tokenizers raises nothing more precise
        raise LinkbotError(
            f"The speech model in {folder} is damaged ({error}); delete the folder and run 'linkbot fetch'."
        ) from error


def _download(size: str) -> Path:
    from huggingface_hub import hf_hub_download

    print(f"Fetching the speech model openai/whisper-{size}; this happens once.", file=sys.stderr)
    try:
        files = [hf_hub_download(f"openai/whisper-{size}", name) for name in (TOKENIZER, ORIGINAL)]
    except Exception as error:  # each version of the hub's client has its own network errors
        raise LinkbotError(
            f"Cannot download openai/whisper-{size} ({type(error).__name__}); go online and run "
            "'linkbot fetch', or copy a folder made by 'linkbot fetch --out FOLDER' on another machine."
        ) from error
    return Path(files[0]).parent


def _convert(source: Path, folder: Path) -> None:
    weights: dict[str, NDArray] = {}
    try:
        with safe_open(source / ORIGINAL, "numpy") as file:
            names = file.keys()
            for name in names:
                weights |= _shrink(name.removeprefix("model."), file.get_tensor(name).astype(np.float32))
    except (SafetensorError, TypeError) as error:
        raise LinkbotError(f"Cannot read {source / ORIGINAL} ({error}); download it again.") from error
    if "encoder.conv1.weight" not in weights or "decoder.embed_tokens.weight" not in weights:
        raise LinkbotError(f"{source / ORIGINAL} is not a Whisper model; choose from {', '.join(SIZES)}.")
    # The weights arrive last and whole, so a folder that has them is complete.
    with tempfile.TemporaryDirectory(dir=folder) as name:
        draft = Path(name)
        shutil.copyfile(source / TOKENIZER, draft / TOKENIZER)
        save_file(weights, draft / WEIGHTS)
        shutil.copymode(draft / TOKENIZER, draft / WEIGHTS)
        for part in (TOKENIZER, WEIGHTS):
            (draft / part).replace(folder / part)


def _shrink(name: str, tensor: NDArray) -> dict[str, NDArray]:
    """A matrix becomes bytes with a scale for each row, and a multiple of four rows for the kernel."""
    if tensor.ndim == 1 or "embed_positions" in name:
        return {name: tensor}
    matrix = np.pad(tensor.reshape(len(tensor), -1), ((0, -len(tensor) % 4), (0, 0)))
    scale = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / np.float32(127)
    matrix /= scale[:, None]
    return {name: matrix.round(out=matrix).astype(np.int8), name.removesuffix("weight") + "scale": scale}
