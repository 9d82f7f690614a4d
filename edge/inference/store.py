"""Model files made of plain arrays. Nothing in one is ever executed."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from edge.errors import InputError
from edge.files import whole_or_not_at_all


def save_arrays(path: Path, features: str, arrays: Mapping[str, Any]) -> None:
    with whole_or_not_at_all(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, features=features, **arrays)


def load_arrays(path: Path, features: str) -> dict[str, np.ndarray]:
    """The arrays of a model that was trained on the features named `features`."""
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}. Check the path") from None
    except (ValueError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} is not a Touchline model. Make one with `touchline train`") from None
    if (found := str(arrays.pop("features", "unknown"))) != features:
        raise InputError(
            f"the model {path} takes '{found}' features, not '{features}'. "
            "Train it again with `touchline train`"
        )
    return arrays
