import numpy as np
import pytest

from edge.vision.finder import Found, Hits, group_apart
from edge.vision.players.tracks import Tracker
from edge.vision.players.votes import Votes

RED, BLUE = (80, 210, 100), (70, 100, 200)
TEXTURE = (40 * np.sin(np.arange(16) / 3) * np.cos(np.arange(40)[:, None] / 5))[..., None] * (1, 0, 0)


def scene(*people):
    """A picture and its true detections. Each person is an x in pixels and a colour."""
    image = np.full((272, 480, 3), (110, 100, 100), np.uint8)
    for x, colour in people:
        image[100:140, x : x + 16] = TEXTURE + colour
    return image, [Found("person", (x / 480, 100 / 272, 16 / 480, 40 / 272), 0.8) for x, _ in people]


def run(scenes, search_every=3):
    tracker = Tracker()
    for step, (image, people) in enumerate(scenes):
        tracker.move(step * 0.08, image, (0, 0))
        if step % search_every == 0:
            tracker.correct(people)
    return tracker


def lefts(tracker):
    return [round(track.box[0] * 480) for track in tracker.tracks]


def test_a_runner_is_followed_between_searches():
    assert lefts(run([scene((50 + 5 * step, RED)) for step in range(8)], search_every=100)) == pytest.approx(
        [85], abs=1
    )


def test_opponents_who_cross_keep_their_tracks():
    tracker = run([scene((100 + 4 * step, RED), (200 - 4 * step, BLUE)) for step in range(25)])
    assert lefts(tracker) == pytest.approx([196, 104], abs=1)
    assert not any(track.may_be_swapped for track in tracker.tracks)


def test_team_mates_who_merge_may_have_been_swapped():
    gaps = [*range(60, 0, -4), *[0] * 4, *range(0, 60, 4)]
    tracker = run([scene((150, RED), (151 + gap, RED)) for gap in gaps])
    assert [track.may_be_swapped for track in tracker.tracks[:2]] == [True, True]


def test_somebody_who_is_no_longer_found_is_forgotten():
    assert not run([scene((50, RED))] * 20 + [scene()] * 25).tracks


def test_people_who_overlap_stay_apart_and_hits_on_one_are_merged():
    boxes = np.array([(0.1, 0.1, 0.2, 0.6), (0.11, 0.1, 0.2, 0.6), (0.22, 0.1, 0.2, 0.6)])
    found = group_apart(Hits(["person"] * 3, boxes, np.array([0.8, 0.8, 0.5])))
    assert [person.box[0] for person in found] == pytest.approx([0.105, 0.22])


def voted(*numbers):
    votes = Votes()
    for number in numbers:
        votes.add(number, 0.9)
    return votes


def test_half_of_a_number_does_not_outvote_the_whole():
    assert voted("1", "17", "1", "1").verdict()[0] == "17"


def test_a_doubted_number_is_unsure_until_it_is_read_again():
    votes = voted(*["17"] * 9)
    votes.doubt()
    assert votes.verdict()[1] < 0.7
    votes.add("17", 0.9)
    assert votes.verdict()[1] > 0.7
