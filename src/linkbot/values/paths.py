"""Where shipped files, the user's data and the user's cache are."""

from pathlib import Path

import platformdirs

# In a checkout these two are links to the repository's folders; a wheel holds copies.
CONFIG = Path(__file__).parents[1] / "config"
MODELS = Path(__file__).parents[1] / "models"


def data_folder() -> Path:
    return platformdirs.user_data_path("linkbot")


def cache_folder() -> Path:
    return platformdirs.user_cache_path("linkbot")
