"""`python -m tools.same_events A.jsonl B.jsonl` fails unless they tell the same, but for rounding."""

import json
import sys
from pathlib import Path

import numpy as np

_ROUNDED = ("confidence", "score", "box", "body")
_RANDOM = ("run", "id", "target", "goals", "marks")

first, second = ([json.loads(line) for line in Path(name).read_text().splitlines()] for name in sys.argv[1:])
for one, other in zip(first, second, strict=True):
    for key in one.keys() - _RANDOM:
        if not (
            np.allclose(one[key], other[key], atol=0.05)
            if key in _ROUNDED and one[key]
            else one[key] == other.get(key)
        ):
            sys.exit(f"these differ in {key}:\n{one}\n{other}")
print(f"The same {len(first)} events.")
