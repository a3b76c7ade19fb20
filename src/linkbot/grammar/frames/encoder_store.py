"""Getting the word encoder once, and finding it again without the network."""

import functools
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from linkbot.grammar.frames.encoder import LAYERS, Encoder
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import cache_folder

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
FOLDER = "word-encoder"
_WEIGHTS, _TOKENIZER = "encoder.safetensors", "tokenizer.json"


def fetch_encoder(source: Path | None = None, copy_into: Path | None = None) -> Path:
    """The folder that holds it. `source` is a copy from another machine, to use in place of the network."""
    folder = cache_folder() / FOLDER
    if not (folder / _WEIGHTS).is_file():
        folder.mkdir(parents=True, exist_ok=True)
        # The weights arrive last and whole, so a folder that has them is complete.
        with tempfile.TemporaryDirectory(dir=folder) as draft:
            if source:
                _copy(source, Path(draft))
            else:
                _download(Path(draft))
            for part in (_TOKENIZER, _WEIGHTS):
                Path(draft, part).replace(folder / part)
    if copy_into and (copy_into / FOLDER).resolve() != folder.resolve():
        _copy(folder, copy_into / FOLDER)
    return folder


@functools.cache
def load_encoder() -> Encoder:
    folder = fetch_encoder()
    try:
        return Encoder(load_file(folder / _WEIGHTS), Tokenizer.from_file(str(folder / _TOKENIZER)).compile())
    except Exception as error:  # tokenizers raises nothing more precise
        raise LinkbotError(
            f"The word encoder in {folder} is damaged ({error}); delete the folder and run 'linkbot fetch'."
        ) from error


def _copy(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for part in (_TOKENIZER, _WEIGHTS):
        shutil.copyfile(source / part, folder / part)


def _download(folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    print(f"Fetching the word encoder {SOURCE}; this happens once.", file=sys.stderr)
    try:
        tokenizer, weights = (hf_hub_download(SOURCE, name) for name in (_TOKENIZER, "model.safetensors"))
    except Exception as error:  # each version of the hub's client has its own network errors
        raise LinkbotError(
            f"Cannot download {SOURCE} ({type(error).__name__}); go online and run 'linkbot fetch', "
            "or run 'linkbot fetch FOLDER' on a folder made by 'linkbot fetch --out FOLDER' elsewhere."
        ) from error
    wanted = ("embeddings.", *(f"encoder.layer.{number}." for number in range(LAYERS)))
    kept = {
        name: tensor.astype(np.float16 if "word_embeddings" in name else np.float32)
        for name, tensor in load_file(weights).items()
        if name.startswith(wanted)
    }
    shutil.copyfile(tokenizer, folder / _TOKENIZER)
    save_file(kept, folder / _WEIGHTS)
    shutil.copymode(folder / _TOKENIZER, folder / _WEIGHTS)
