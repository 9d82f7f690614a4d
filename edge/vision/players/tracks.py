"""The temporal filter: follows people through a shot, by block matching between detections."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge.events import Box
from edge.kernels.follow import follow
from edge.vision.finder import Found, ious, shared_areas
from edge.vision.players.people import is_clear

MOST_TRACKS = 40
LOST_S = 0.5
"""A track that no search has found for this long is lost. It may be found again until it is forgotten."""
_FORGOTTEN_S = 1.6
_LEAVING_S, _ADRIFT = 0.12, 1.0
_ESTABLISHED = 3
_LEAST_AFFINITY = 0.17
# A rival this nearly as good a match may be the true one.
_RIVAL_SHARE = 0.7
# Between two tints, in levels. Shade changes luma far more than chroma.
_TINT_TOLERANCES = np.array([60, 24, 24], np.float32)
_TINT_POINTS = np.array([(x, y) for x in (0.38, 0.5, 0.62) for y in (0.25, 0.33, 0.41)])
_GROUND_POINTS = np.array([(-0.4, 0.95), (1.4, 0.95), (0.5, 1.12)])
# How far a detection moves the box and the velocity, and a block match the velocity.
_DETECTION_SHARE, _DRIFT_SHARE, _MATCH_SHARE = 0.75, 0.6, 0.8
# Takes a box to its head and torso, which change least in a stride.
_CORE = np.array([(1, 0, 0, 0), (0, 1, 0, 0), (0.22, 0, 0.56, 0), (0, 0.08, 0, 0.62)])
# What is left of a match when the tints are quite unlike; more where somebody may be standing in front.
_TINT_FLOOR, _CROWDED_TINT_FLOOR = 0.25, 0.35
_HIDDEN_SWERVE = 0.08


@dataclass(eq=False)
class Track:
    box: Box
    tint: np.ndarray
    """The mean YCrCb of the torso."""
    score: float
    seen_t: float
    sightings: int = 1
    misses: int = 0
    velocity: tuple[float, float] | None = None
    is_crowded: bool = False
    is_on_pitch: bool = False
    """It stands on the ground that most people in the picture stand on."""
    is_adrift: bool = False
    """Block matching has left it on something of another colour."""
    may_be_swapped: bool = False
    """Set when it may have passed to somebody else; whoever acts on that clears it."""

    def take(self, person: Found, tint: np.ndarray, t: float, is_far: bool) -> None:
        """A search has found it again."""
        share = _DETECTION_SHARE if is_clear(person) else _DETECTION_SHARE / 2
        if is_far:
            share, self.velocity = 1, None
        dx, dy, dw, dh = (share * (new - old) for old, new in zip(self.box, person.box, strict=True))
        x, y, w, h = self.box
        self.box = x + dx, y + dy, w + dw, h + dh
        if self.velocity:
            gain = _DRIFT_SHARE / max(t - self.seen_t, 0.2)
            self.velocity = self.velocity[0] + gain * (dx + dw / 2), self.velocity[1] + gain * (dy + dh / 2)
        self.tint = self.tint + (0.1 if self.is_crowded else 0.3) * (tint - self.tint)
        self.score += 0.4 * (person.score - self.score)
        self.seen_t, self.sightings, self.misses, self.is_adrift = t, self.sightings + 1, 0, False

    def is_lost(self, t: float) -> bool:
        return self.misses > 1 and t - self.seen_t > LOST_S


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._before: tuple[float, np.ndarray] | None = None

    def move(self, t: float, image: np.ndarray, pan: tuple[float, float]) -> None:
        """Bring the tracks to a new YCrCb picture. `pan` is a rough shift of it, as fractions."""
        before, self._before = self._before, (t, image)
        if not before or not self.tracks or t <= before[0]:
            return
        passed_s, size = t - before[0], np.array(image.shape[1::-1] * 2)
        panning = pan[0] / passed_s, pan[1] / passed_s
        velocities = np.array([track.velocity or panning for track in self.tracks])
        boxes, shifts = np.array([track.box for track in self.tracks]), velocities * passed_s
        if before[1].shape == image.shape:
            matched = follow(before[1], image, boxes @ _CORE * size, shifts * size[:2]) / size[:2]
            is_hidden = self._are_hidden(before[1], boxes)[:, None]
            # Behind somebody, the block that is matched is that other person's: keep going much as before.
            swerve = boxes[:, 2:] * np.where(is_hidden, _HIDDEN_SWERVE, np.inf)
            shifts = np.minimum(np.maximum(matched, shifts - swerve), shifts + swerve)
            velocities += np.where(is_hidden, 0, _MATCH_SHARE) * (shifts / passed_s - velocities)
        boxes[:, :2] += shifts
        states = zip(
            self.tracks, boxes.tolist(), velocities.tolist(), _is_crowded(boxes).tolist(), strict=True
        )
        for track, (x, y, w, h), (dx, dy), is_in_crowd in states:
            track.box, track.velocity, track.is_crowded = (x, y, w, h), (dx, dy), is_in_crowd
        for track, change in zip(self.tracks, self._tint_changes(image, boxes).tolist(), strict=True):
            track.is_adrift = change > _ADRIFT
        self.tracks = [track for track in self.tracks if not _is_leaving(track)]

    def _are_hidden(self, image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        is_crowded = np.array([track.is_crowded for track in self.tracks])
        if not is_crowded.any():
            return is_crowded
        return np.asarray(is_crowded & (self._tint_changes(image, boxes) > 0.5))

    def _tint_changes(self, image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        tints = np.array([track.tint for track in self.tracks])
        return unlikeness(tints, _colours_at(image, boxes, _TINT_POINTS))

    def correct(self, people: Sequence[Found]) -> None:
        """Take in what a search found in the picture that the tracks were last moved to."""
        assert self._before
        t, image = self._before
        for track in self.tracks:
            track.misses += 1
        if people:
            self._match(t, image, people)
        self.tracks = [track for track in self.tracks if not _is_forgotten(track, t)]

    def _match(self, t: float, image: np.ndarray, people: Sequence[Found]) -> None:
        boxes = np.array([person.box for person in people])
        tints, on_pitch = _colours_at(image, boxes, _TINT_POINTS), _stand_together(image, boxes)
        tallness = image.shape[0] / image.shape[1]
        owners = {index: track for track, index in self._pairs(boxes, tints, tallness)}
        missing = [track for track in self.tracks if track not in owners.values()]
        for index, person in enumerate(people):
            track = owners.get(index)
            if not track and is_clear(person):
                near = [each for each in missing if _is_near(each, person.box, tints[index], tallness)]
                if len(near) == 1:
                    missing.remove(track := near[0])
                elif len(self.tracks) < MOST_TRACKS:
                    self.tracks.append(Track(person.box, tints[index], person.score, t))
                    self.tracks[-1].is_on_pitch = on_pitch[index]
            if track:
                track.take(person, tints[index], t, is_far=index not in owners)
                track.is_on_pitch = on_pitch[index]

    def _pairs(self, boxes: np.ndarray, tints: np.ndarray, tallness: float) -> list[tuple[Track, int]]:
        """Each track with its detection, likeliest first. Tracks that had a close rival are marked."""
        if not self.tracks:
            return []
        own = np.array([track.box for track in self.tracks])
        unlike = unlikeness(np.array([track.tint for track in self.tracks])[:, None], tints)
        floors = np.array(
            [[_CROWDED_TINT_FLOOR if track.is_crowded else _TINT_FLOOR] for track in self.tracks]
        )
        affinity = ious(_widened(own, tallness), _widened(boxes, tallness))
        affinity *= floors + (1 - floors) * np.exp(-unlike)
        affinity *= np.array([0.75 ** (track.misses - 1) for track in self.tracks])[:, None]
        rows, columns = np.nonzero(affinity > _LEAST_AFFINITY)
        ranked = sorted(zip(affinity[rows, columns].tolist(), rows.tolist(), columns.tolist(), strict=True))[
            ::-1
        ]
        chosen: dict[int, tuple[int, float]] = {}
        owners: dict[int, int] = {}
        for value, row, column in ranked:
            if row not in chosen and column not in owners:
                chosen[row], owners[column] = (column, value), row
        for value, row, column in ranked:
            rival = owners.get(column, row)
            if rival == row:
                continue
            # What the two tracks would be worth with their detections exchanged.
            own_column, own_value = chosen.get(row, (None, 0.0))
            swapped = value + (0 if own_column is None else affinity[rival, own_column])
            if swapped > _RIVAL_SHARE * (chosen[rival][1] + own_value):
                _mark_if_alike(self.tracks[row], self.tracks[rival])
        return [(self.tracks[row], column) for row, (column, _) in chosen.items()]


def _mark_if_alike(track: Track, rival: Track) -> None:
    """Their tints tell opponents apart again. A track just begun is most often a double of the other."""
    is_alike = unlikeness(track.tint, rival.tint) < 1.5
    if is_alike and min(track.sightings, rival.sightings) >= _ESTABLISHED:
        track.may_be_swapped = rival.may_be_swapped = True


def unlikeness(tints: np.ndarray, others: np.ndarray) -> np.ndarray:
    """About 1 where two tints cease to be of one shirt."""
    return np.asarray((((tints - others) / _TINT_TOLERANCES) ** 2).sum(-1))


def _is_near(track: Track, box: Box, tint: np.ndarray, tallness: float) -> bool:
    """Whether a track that has slipped off its person, or was dragged off by another, may be this one."""
    x, y, w, h = track.box
    apart = math.hypot((box[0] + box[2] / 2 - x - w / 2) / tallness, 1.5 * (box[1] + box[3] / 2 - y - h / 2))
    return apart < h and 0.75 < box[3] / h < 1.33 and bool(unlikeness(track.tint, tint) < 1)


def _is_forgotten(track: Track, t: float) -> bool:
    return track.misses > track.sightings or (track.is_lost(t) and t - track.seen_t > _FORGOTTEN_S)


def _is_crowded(boxes: np.ndarray) -> np.ndarray:
    areas = boxes[:, 2] * boxes[:, 3]
    return np.asarray(shared_areas(boxes, boxes).sum(1) > 1.1 * areas)


def _is_leaving(track: Track) -> bool:
    """Whether its middle is outside the picture, or is about to be."""
    (x, y, w, h), (dx, dy) = track.box, track.velocity or (0, 0)
    return not (0 < x + 0.5 * w + dx * _LEAVING_S < 1 and 0 < y + 0.5 * h + dy * _LEAVING_S < 1)


def _widened(boxes: np.ndarray, tallness: float) -> np.ndarray:
    """People move sideways by more than their narrow boxes allow for."""
    return np.asarray(boxes + boxes[:, 3:] * (-0.12 * tallness, -0.06, 0.24 * tallness, 0.12))


def _colours_at(image: np.ndarray, boxes: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For each box, the mean colour at some points, given as fractions of it."""
    size = np.array(image.shape[1::-1])
    at = ((boxes[:, None, :2] + boxes[:, None, 2:] * points) * size).astype(np.intp)
    at = np.minimum(np.maximum(at, 0), size - 1)
    return np.asarray(image[at[..., 1], at[..., 0]].sum(1, dtype=np.float32) / len(points))


def _stand_together(image: np.ndarray, boxes: np.ndarray) -> list[bool]:
    grounds = _colours_at(image, boxes, _GROUND_POINTS)
    return list((unlikeness(grounds, np.sort(grounds, axis=0)[len(grounds) // 2]) < 0.4).tolist())
