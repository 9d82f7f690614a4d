"""Goals that lie in a highlight, and excitement from sound, cross-validated."""

from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

import msgspec
from sklearn.metrics import roc_auc_score

from edge.events import Excitement, Highlight
from edge.highlights.rule import FILE_NAME
from tools.corpus import CORPUS, MODELS, SOUND_FOLDS, excited_clips, rows
from tools.evaluate.audio import recordings
from tools.evaluate.boards import measure
from tools.evaluate.scores import events_of
from tools.train.excitement import fit_rule, heard_clips

# The rules for highlights were written with the clips before this one in view.
_FIRST_SCORED = "d52"


def _sound_auc() -> float:
    heard, labels, tops = heard_clips(), [], []
    with TemporaryDirectory() as folder:
        copytree(MODELS, folder, dirs_exist_ok=True)
        for held in range(SOUND_FOLDS):
            clips, _, truth = zip(*(clip for clip in heard if clip[1] != held), strict=True)
            Path(folder, FILE_NAME).write_bytes(msgspec.json.encode(fit_rule(clips, truth)))
            tested = {path: label for path, (fold, label) in excited_clips().items() if fold == held}
            for path, seconds in events_of(Excitement, list(tested), settings={"models": folder}).items():
                labels.append(tested[path])
                tops.append(max(second.score for second in seconds))
    return float(roc_auc_score(labels, tops))


def figures() -> dict[str, float]:
    names = sorted({row["file"] for labels in ("goals", "replays") for row in rows(f"clips/{labels}.csv")})
    found = {"sound AUC": _sound_auc()}
    for part, is_scored in (("scored", True), ("studied", False)):
        paths = [CORPUS / "clips" / name for name in names if (name >= _FIRST_SCORED) == is_scored]
        found |= {f"{part} {name}": count for name, count in measure("goals", paths, "highlight").items()}
    for label in ("music", "speech"):
        highlights = events_of(Highlight, recordings(label))
        found |= {
            f"recordings of {label}": len(highlights),
            f"highlights in {label}": sum(map(len, highlights.values())),
        }
    return found
