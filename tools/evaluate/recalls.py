"""The figures of a classifier."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean


def recalls(pairs: Iterable[tuple[str, str | None]]) -> dict[str, float]:
    """Of (label, verdict) pairs: accuracy, mean per-class recall, and each class's recall."""
    hits = defaultdict(list)
    for label, verdict in pairs:
        hits[label].append(label == verdict)
    each = {f"{label} of {len(own)}": fmean(own) for label, own in sorted(hits.items())}
    accuracy = fmean(hit for own in hits.values() for hit in own)
    return {"accuracy": accuracy, "mean recall": fmean(each.values()), **each}
