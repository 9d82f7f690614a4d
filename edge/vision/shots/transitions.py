"""Finds cuts and gradual transitions.

One SVM judges each step between chosen frames. A suspected cut is narrowed to two neighbouring
frames and put to a second SVM; a run of suspected gradual steps goes to a third when it ends.
"""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import av
import numpy as np

from edge.events import Transition
from edge.inference import Svm, load_arrays
from edge.media import Analyzer, Frame, Setup
from edge.vision.shots.change import Change, Place, Signature, blend, change
from edge.vision.shots.same_scene import is_same_scene
from edge.vision.shots.signal import Step

FEATURES = "transitions-1"
STEADY, CUT, GRADUAL = range(3)
_CALM = 0.16
_SUSPECT_CUT, _SUSPECT_GRADUAL, _STILL_GRADUAL = 0.06, 0.5, 0.2
# Training films have a gradual transition every few seconds, and real ones far fewer.
_SURE_CUT, _SURE_GRADUAL = 0.4, 0.9
_LONGEST_GRADUAL_S = 3.0
# Nobody edits faster than this; within it, a second alarm is the same transition.
_SHORTEST_SHOT_S = 0.25
_CORE = (0.1, 0.9)
_HISTORY = 6
_HEADLINES = [0, 1, 5, 7, 13]


class TransitionModel:
    """Each method also gets the places in question, by which training finds the right answer."""

    def __init__(self, folder: Path) -> None:
        arrays = load_arrays(folder / "transitions.npz", FEATURES)
        self._step, self._cut, self._gradual = (
            Svm.from_arrays(arrays, f"{name}_") for name in ("step", "cut", "gradual")
        )

    def judge_step(self, features: np.ndarray, before: Place, after: Place) -> np.ndarray:
        return self._step.probabilities(features)

    def is_cut(self, features: np.ndarray, before: Place, after: Place) -> bool:
        return bool(self._cut.probabilities(features)[1] > _SURE_CUT)

    def is_gradual(self, features: np.ndarray, before: Place, after: Place) -> bool:
        return bool(self._gradual.probabilities(features)[1] > _SURE_GRADUAL)


@dataclass
class ShotStep:
    """A chosen frame, whether a shot starts with it, and how it has moved."""

    frame: Frame
    starts: bool
    motion: np.ndarray | None = None


@dataclass
class _Link:
    """A step, and how it differs from the step before."""

    is_blank: bool
    signature: Signature
    change: Change
    bridge: Change
    """The change from two steps before, which a flash does not survive."""
    blend: tuple[float, float]
    """Of the step before, between its neighbours."""

    @property
    def place(self) -> Place:
        return self.signature.place


@dataclass
class _Run:
    """Steps that may be one gradual transition."""

    before: _Link
    usual: np.ndarray
    links: list[_Link] = field(default_factory=list)
    beliefs: list[float] = field(default_factory=list)
    doubted: int = 0


class TransitionAnalyzer(Analyzer):
    takes = (Step,)
    gives = (Transition, ShotStep)

    @classmethod
    def create(cls, setup: Setup) -> "TransitionAnalyzer":
        return cls(setup.model(TransitionModel))

    def __init__(self, model: TransitionModel) -> None:
        self._model = model
        self._links: deque[_Link] = deque(maxlen=_HISTORY)
        self._held: Step | None = None
        """The newest step, which is judged when the next has come."""
        self._run: _Run | None = None
        self._last_t = float("-inf")

    def push(self, step: Step) -> Iterator[Transition | ShotStep]:
        if step.frame.is_still:
            yield ShotStep(step.frame, starts=True)
            return
        if step.frame.after_gap:
            self._run = None
            self._links.clear()
        now = Signature(step.frame)
        if not self._links:
            self._held = step
            still = change(now, now)
            self._links.extend([_Link(step.is_blank, now, still, still, (0.7, 0))] * _HISTORY)
            if not step.is_blank:
                yield ShotStep(step.frame, starts=True)
            return
        yield from self._advance(step, now)

    def flush(self) -> Iterator[Transition | ShotStep]:
        if self._held:
            yield from self._advance(self._held, self._links[-1].signature)
        if self._run and not self._links[-1].is_blank:
            yield from self._close_run(self._links[-1])

    def _advance(self, step: Step, now: Signature) -> Iterator[Transition | ShotStep]:
        """Take in a new step, and decide about the one before it."""
        before, held = self._links[-2], self._links[-1]
        moved = change(held.signature, now)
        calm = max(held.change.size, moved.size) < _CALM and not self._run
        bridge = moved if calm else change(before.signature, now)
        self._links.append(
            _Link(step.is_blank, now, moved, bridge, blend(before.signature, held.signature, now))
        )
        judged, self._held = self._held, step
        if held is before or not judged:
            return
        starts = before.is_blank
        if not calm or starts or held.is_blank:
            starts |= yield from self._judge(before, held, self._links[-1], judged.passed)
        judged.passed.clear()
        if not held.is_blank:
            yield ShotStep(judged.frame, starts, held.change.blocks)

    def _judge(
        self, before: _Link, held: _Link, after: _Link, passed: list[Frame]
    ) -> Generator[Transition, None, bool]:
        earlier = list(self._links)[:-2]
        usual = np.sort([link.change.features for link in earlier], axis=0)[len(earlier) // 2]
        features = np.concatenate([
            held.change.features,
            held.change.features - np.maximum(before.change.features, after.change.features),
            *(other[_HEADLINES] for other in (before.change.features, after.change.features, usual)),
            np.minimum(held.bridge.features, after.bridge.features)[_HEADLINES],
            np.maximum(held.bridge.features, after.bridge.features)[_HEADLINES],
            held.blend,
            after.blend,
        ])  # fmt: skip
        beliefs = self._model.judge_step(features, before.place, held.place)
        blank = held.is_blank or before.is_blank
        is_suspect = beliefs[CUT] > _SUSPECT_CUT and not blank
        if is_suspect and (cut := self._confirm_cut(features, (before, held, after), passed)):
            self._run, last_t, self._last_t = None, self._last_t, cut.t
            if cut.t - last_t > _SHORTEST_SHOT_S:
                yield cut
            return True
        belief = 1.0 if blank else float(beliefs[GRADUAL])
        if not self._run and belief > _SUSPECT_GRADUAL:
            self._run = _Run(before, usual)
        if not (run := self._run):
            return False
        run.links.append(held)
        run.beliefs.append(belief)
        run.doubted = 0 if belief > _STILL_GRADUAL else run.doubted + 1
        if run.doubted == 2 or held.place.t - run.before.place.t > _LONGEST_GRADUAL_S:
            return (yield from self._close_run(after))
        return belief > 0.8

    def _confirm_cut(
        self, features: np.ndarray, links: tuple[_Link, _Link, _Link], between: list[Frame]
    ) -> Transition | None:
        before, held, after = links
        left, right, finest = before.signature, held.signature, held.change
        rest = 0.0
        while between:
            half = len(between) // 2
            try:
                middle = Signature(between[half])
            except av.FFmpegError:
                break
            first, second = change(left, middle), change(middle, right)
            rest = max(rest, min(first.size, second.size))
            if first.size > second.size:
                right, between, finest = middle, between[:half], first
            else:
                left, between, finest = middle, between[half + 1 :], second
        skipped = right.place.index - left.place.index - 1
        evidence = np.concatenate(
            [
                features,
                finest.features,
                [finest.size / (held.change.size + 0.01), rest, min(right.place.t - left.place.t, 0.2) * 10],
            ]
        )
        if not self._model.is_cut(evidence, before.place, held.place):
            return None
        if is_same_scene(left.thumbnail, right.thumbnail, max(before.change.pan_px, after.change.pan_px)):
            return None
        # Among pictures that were never decoded, the middle one is the best guess.
        back = skipped // 2
        t = right.place.t - (right.place.t - left.place.t) * back / (skipped + 1)
        return Transition(
            t=t, kind="cut", frame=right.place.index - back, last_frame=right.place.index - back
        )

    def _close_run(self, after: _Link) -> Generator[Transition, None, bool]:
        run, self._run = self._run, None
        assert run
        count = len(run.links) - run.doubted
        inside, beliefs, settled = (
            run.links[:count],
            run.beliefs[:count],
            run.links[min(count, len(run.links) - 1)],
        )
        first, last = run.before.place, inside[-1].place
        if first.t - self._last_t < _SHORTEST_SHOT_S - 0.2 or run.before.is_blank:
            return False
        across = change(run.before.signature, settled.signature).features
        steps = np.array([link.change.features[_HEADLINES] for link in inside])
        blends = np.array(
            [
                blend(run.before.signature, link.signature, settled.signature)
                for link in inside[: max(1, count - 1)]
            ]
        )
        calm_after = after.change.features[_HEADLINES]
        evidence = np.concatenate([
            across, steps.mean(0), steps.max(0), run.usual[_HEADLINES], calm_after,
            blends.mean(0), blends.min(0),
            np.mean([link.blend for link in run.links[1:] or run.links], axis=0),
            [np.log(count), np.mean(beliefs), max(beliefs), np.log(sum(beliefs))],
        ])  # fmt: skip
        if not self._model.is_gradual(evidence, first, last):
            return False
        self._last_t = last.t
        yield _core([run.before, *inside])
        return True


def _core(links: list[_Link]) -> Transition:
    """Where most of a run's change lies: slow motion before a dissolve is often taken into the run."""
    sizes = np.cumsum([0, *(link.change.size**4 + 1e-9 for link in links[1:])])
    frames = [link.place for link in links]
    begins, ends = np.searchsorted(sizes, np.multiply(_CORE, sizes[-1]))
    first, last = frames[begins - 1], frames[ends]
    start = min(first.index + 1, last.index)
    t = first.t + (last.t - first.t) / max(1, last.index - first.index)
    return Transition(t=t, kind="gradual", frame=start, last_frame=max(start, last.index - 1))
