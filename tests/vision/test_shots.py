from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from edge.config import load_settings
from edge.events import Sport
from edge.media import ShotFrame
from edge.vision.shots.descriptors import Describer, load_face_finder
from edge.vision.shots.sport import SportAnalyzer
from edge.wiring import Wiring
from tests.footage import SEVEN, TEN, WIDE, found, pictures, write_video


def dissolve(a, b, share):
    return cv2.addWeighted(a, 1 - share, b, share, 0)


def fade(a, b, share):
    return cv2.convertScaleAbs(a if share < 0.5 else b, alpha=abs(2 * share - 1))


def logo_wipe(a, b, share):
    radius = round(620 * (1 - abs(2 * share - 1)))
    image = cv2.circle((a if share < 0.5 else b).copy(), (480, 270), radius, (140, 30, 90), -1)
    return cv2.circle(image, (480, 270), radius // 3, (240, 240, 240), -1)


@pytest.mark.parametrize("mix", [dissolve, fade, logo_wipe])
def test_a_gradual_transition_is_reported_once(tmp_path, mix):
    before, after = pictures(WIDE), pictures(TEN)
    between = [mix(before[34 + i], after[i], (i + 1) / 17) for i in range(16)]
    (event,) = found(write_video(tmp_path / "clip.mp4", before[:34] + between + after[16:]), "transition")
    assert event.kind == "gradual"
    assert 34 <= (event.frame + event.last_frame) / 2 < 50


def test_a_zoom_changes_the_view_without_flicker(tmp_path):
    scales = np.interp(range(150), (30, 100), (1, 3.2))
    images = [
        cv2.warpAffine(image, cv2.getRotationMatrix2D((370, 200), 0, scale), (960, 540))
        for image, scale in zip(pictures(SEVEN, fps=75), scales, strict=True)
    ]
    assert [e.view for e in found(write_video(tmp_path / "zoom.mp4", images), "view")] == [
        "medium",
        "closeup",
    ]


def verdicts(*stretches):
    labels = np.array(["football", "tennis", "other"])
    analyzer = SportAnalyzer(labels.tolist())
    seconds = [label for label, length in stretches for _ in range(length)]
    shots = (
        ShotFrame(SimpleNamespace(t=t), False, view="long", sports=(labels == label) * 0.85 + 0.05)
        for t, label in enumerate(seconds)
    )
    return [(event.sport, shot.frame.t) for shot in shots for event in analyzer.push(shot)]


def test_an_advert_does_not_flip_the_sport():
    assert verdicts(("football", 60), ("other", 20), ("football", 30)) == [("football", 3)]


def test_a_change_of_channel_does_within_20_seconds():
    assert verdicts(("football", 60), ("tennis", 20))[1:] == [("tennis", 75)]


def test_the_shipped_sport_model_needs_no_descriptors_or_faces():
    wiring = Wiring(load_settings(), [Sport])
    assert Describer not in map(type, wiring.analyzers())
    assert load_face_finder not in wiring.setup(live=False).loaded
