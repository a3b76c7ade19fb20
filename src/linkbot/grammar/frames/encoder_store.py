"""Getting the word encoder once, and finding it again without the network."""

import functools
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
_WEIGHTS, _TOKENIZER = "encoder.safetensors", "tokenizer.json"


def fetch_encoder() -> Path:
    """The folder that holds it."""
    folder = cache_folder() / "word-encoder"
    if not (folder / _WEIGHTS).is_file():
        _download(folder)
    return folder


@functools.cache
def load_encoder() -> Encoder:
    folder = fetch_encoder()
    try:
        return Encoder(load_file(folder / _WEIGHTS), Tokenizer.from_file(str(folder / _TOKENIZER)))
    except Exception as error:  # tokenizers raises nothing more precise
        raise LinkbotError(
            f"The word encoder in {folder} is damaged ({error}); delete the folder and run 'linkbot fetch'."
        ) from error


def _download(folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    print(f"Fetching the word encoder {SOURCE}; this happens once.", file=sys.stderr)
    try:
        tokenizer, weights = (hf_hub_download(SOURCE, name) for name in (_TOKENIZER, "model.safetensors"))
    except Exception as error:  # each version of the hub's client has its own network errors
        raise LinkbotError(
            f"Cannot download {SOURCE} ({type(error).__name__}); go online and run 'linkbot fetch', "
            f"or copy the folder {folder} from a machine that has."
        ) from error
    wanted = ("embeddings.", *(f"encoder.layer.{number}." for number in range(LAYERS)))
    kept = {
        name: tensor.astype(np.float16 if "word_embeddings" in name else np.float32)
        for name, tensor in load_file(weights).items()
        if name.startswith(wanted)
    }
    folder.mkdir(parents=True, exist_ok=True)
    # The weights arrive last and whole, so a folder that has them is complete.
    with tempfile.TemporaryDirectory(dir=folder) as draft:
        Path(draft, _TOKENIZER).write_bytes(Path(tokenizer).read_bytes())
        save_file(kept, Path(draft, _WEIGHTS))
        Path(draft, _WEIGHTS).chmod(Path(draft, _TOKENIZER).stat().st_mode)
        for part in (_TOKENIZER, _WEIGHTS):
            Path(draft, part).replace(folder / part)
