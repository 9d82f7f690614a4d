"""Fits a highlight model to a folder with a subfolder for each match."""

from pathlib import Path

from edge.errors import InputError
from edge.training.matches import f_score, read_match


def train_highlights(folder: Path, out: Path, model: str, single_input: str | None, steps: int) -> None:
    folders = [
        path for path in sorted(folder.iterdir()) if path.is_dir() and not path.name.startswith((".", "__"))
    ]
    if len(folders) < 2:
        raise InputError(f"{folder} needs a subfolder for each match, and at least two")
    has_chat = any(folders[0].glob("[cC][hH][aA][tT]*"))
    inputs = (
        ["chat", "sound"] if model.startswith("m-") else [single_input or ("chat" if has_chat else "sound")]
    )
    matches = [read_match(path, inputs) for path in folders]
    if not any(match.labels.any() for match in matches):
        raise InputError(
            f"no marked time in {folder} falls inside its match. Give times from the recording's start"
        )
    from edge.training.family import Family

    def fit(count: int) -> Family:
        family = Family(model.removeprefix("m-"), inputs, matches[:count])
        family.fit(matches[:count], steps)
        return family

    kept = len(matches) - max(1, len(matches) // 5)
    trial = fit(kept)
    for path, match in zip(folders[kept:], matches[kept:], strict=True):
        live, whole = (f_score(scores, match.labels) for scores in trial.score(match))
        print(f"{path.name}, held out of a trial: F {whole:.2f} over the whole match, {live:.2f} live")
    fit(len(matches)).save(out)
