import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge import events as ev
from edge.errors import InputError
from edge.on_screen import Card
from edge.outputs.drawing.lettering import Lettering, font_for
from edge.outputs.drawing.painter import Painter
from edge.outputs.drawing.paths import follow
from edge.outputs.drawing.sprite import Sprite
from edge.outputs.drawing.tags import TagPainter
from edge.outputs.drawing.timed_painter import TimedPainter
from edge.outputs.recorder import planes_of
from edge.state import State
from tests.footage import need
from tests.outputs.screens import CLOSE, display_settings, grey, player, walk

SIZE = (1920, 1080)


def painted(events, until_s, size=(640, 360), **settings):
    """The luma of each picture at 25 a second, less its plain grey."""
    painter, images = TimedPainter(display_settings(**settings), events), []
    for index in range(round(until_s * 25) + 1):
        painter.paint(frame := grey(*size), index / 25)
        images.append(planes_of(frame)[0].astype(int) - 128)
    return images


def extent(image):
    rows, columns = np.nonzero(image)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def placements(events, late_s, most=12, until_s=2):
    """The tags of each picture, when events come `late_s` after their own."""
    tags, waiting, paths, cards = TagPainter(Lettering(""), most), sorted(events, key=lambda e: e.t), {}, []
    for t in np.arange(0, until_s, 0.04).tolist():
        while waiting and waiting[0].t + late_s <= t:
            paths = follow(paths, event := waiting.pop(0))
            if isinstance(event, ev.Player):
                cards.append(Card(event.id, event.number, event.name, event.team, event.colour))
        tags.follow(cards, paths, t)
        yield t, tags.place(SIZE, 10.8, [])


@pytest.mark.parametrize(("late_s", "within_px"), [(-0.3, 8), (0.15, 30)])
def test_a_tag_glides_with_its_player_between_shaky_positions(late_s, within_px):
    chance = random.Random(1)
    events = walk("a", lambda t: (0.1 + 0.3 * t + chance.uniform(-0.003, 0.003), 0.5, 0.02, 0.1))
    seen = [(t, tags[0].head_px[0]) for t, tags in placements(events, late_s) if t > 0.5]
    assert max(abs(x - SIZE[0] * (0.11 + 0.3 * t)) for t, x in seen) < within_px
    assert np.diff([x for _, x in seen]) == pytest.approx(0.3 * 0.04 * SIZE[0], abs=11)


def test_a_tag_does_not_glide_over_to_another_body():
    events = walk("a", lambda t: (0.1 if t < 1 else 0.8, 0.5, 0.02, 0.1))
    assert {tag.head_px[0] for _, tags in placements(events, -0.3) for tag in tags} == {211, 1555}


@pytest.mark.parametrize("seed", range(5))
def test_tags_in_a_crowd_never_cover_one_another_or_leave_the_picture(seed):
    chance, events = random.Random(seed), []
    for number in range(14):
        x, y, dx, dy = chance.random(), chance.uniform(0, 0.4), *(chance.uniform(-0.2, 0.2) for _ in "xy")
        body_at = lambda t, x=x, y=y, dx=dx, dy=dy: (x + dx * t, y + dy * t, 0.02, 0.1)  # noqa: E731
        events += walk(str(number), body_at, number=str(number), name="Name " * chance.randint(1, 4))
    frames = [[tag.rect for tag in tags] for _, tags in placements(events, 0.1)]
    assert 8 <= max(map(len, frames)) <= 12
    for rects in frames:
        assert not any(one.overlaps(other) for one, other in itertools.combinations(rects, 2))
        assert all(rect.top >= 0 and 0 <= rect.left <= SIZE[0] - rect.width for rect in rects)


def test_with_too_many_players_the_largest_are_tagged():
    sizes = {"1": 0.1, "2": 0.3, "3": 0.2}
    events = [e for n, h in sizes.items() for e in walk(n, lambda t, h=h: (2 * h, 0.5, 0.05, h), number=n)]
    *_, (_, tags) = placements(events, 0, most=2)
    assert {tag.card.number for tag in tags} == {"2", "3"}


def test_a_tag_is_over_the_head_and_small_in_a_wide_shot():
    far, near = (
        extent(painted(walk("a", lambda t, h=h: (0.45, 0.3, 0.1, h)), 1, SIZE, names="tags")[-1])
        for h in (0.08, 0.7)
    )
    for left, _, right, bottom in (far, near):
        assert ((left + right) / 2, bottom) == pytest.approx((960, 318), abs=6)
    assert far[3] - far[1] < 36 < 55 < near[3] - near[1]


def test_a_cut_clears_everything_on_its_own_frame():
    cut = ev.Transition(t=1, kind="cut", frame=25, last_frame=25)
    images = painted([*walk("a", lambda t: CLOSE, end_s=0.8), cut], 1.2)
    assert [bool(image.any()) for image in images[23:27]] == [True, True, False, False]


def test_a_hidden_name_is_on_no_picture_that_is_still_to_be_painted():
    assert not np.any(painted([*walk("a", lambda t: CLOSE), ev.Retract(t=1, target="a")], 1.2))


def test_a_tag_goes_when_its_positions_stop_and_needs_more_than_one():
    assert not painted(walk("a", lambda t: CLOSE, end_s=0.4), 1.4, names="tags")[-1].any()
    assert not np.any(painted([player("a", CLOSE)], 1, names="tags"))


@pytest.mark.parametrize(
    ("names", "parts"), [("both", (1, 1)), ("tags", (1, 0)), ("cards", (0, 1)), ("none", (0, 0))]
)
def test_a_setting_chooses_tags_or_the_card(names, parts):
    image = painted(walk("a", lambda t: CLOSE), 1, names=names)[-1]
    assert (image[:180].any(), image[180:].any()) == parts


def test_the_cards_of_a_two_shot_stack_and_one_slides_out_as_its_player_walks_off():
    leaving = walk("b", lambda t: CLOSE if t < 1 else (0, 0.2, 0.2, 0.8), number="9")
    images = painted([player("a", CLOSE), *leaving], 1.6, names="cards")
    assert [extent(images[index])[1] for index in (20, 27, 40)] == [272, 272, 308]
    assert extent(images[27])[0] < extent(images[20])[0]


def test_settings_size_the_card_and_choose_its_side():
    usual, large = (
        extent(painted([player("a", CLOSE)], 1, names="cards", **changes)[-1])
        for changes in ({}, {"side": "right"})
    )
    assert (usual[0], large[2]) == (20, 620)
    painter = TimedPainter(display_settings(size=2), [player("a", CLOSE)])
    painter.paint(frame := grey(), 1)
    _, top, _, bottom = extent(planes_of(frame)[0] != 128)
    assert bottom - top == pytest.approx(2 * (usual[3] - usual[1]), abs=1)


@pytest.mark.parametrize(
    ("mode", "box", "is_drawn"),
    [("auto", None, True), ("auto", CLOSE, False), ("always", CLOSE, True), ("never", None, False)],
)
def test_our_scoreboard_is_drawn_where_the_picture_has_none(mode, box, is_drawn):
    score = ev.Score(t=0, home="Reds", away="Blues", home_score=1, away_score=0, box=box)
    assert painted([score], 0, scoreboard=mode)[0][:60].any() == is_drawn


def test_a_tag_never_covers_the_pictures_own_scoreboard():
    score = ev.Score(t=0, home="RED", away="BLU", home_score=1, away_score=0, box=(0.4, 0.12, 0.2, 0.06))
    image = painted([score, *walk("a", lambda t: CLOSE)], 1, names="tags")[-1]
    assert (image[:43].any(), image[43:65, 330:384].any()) == (True, False)


def test_a_tag_steps_aside_for_a_scoreboard_that_it_cannot_rise_over():
    score = ev.Score(t=0, home="RED", away="BLU", home_score=1, away_score=0, box=(0, 0, 0.45, 0.3))
    left, _, right, _ = extent(painted([score, *walk("a", lambda t: CLOSE)], 1, names="tags")[-1])
    assert 288 < left < 320 < right


def test_the_scoreboard_starts_with_the_clock_which_runs_without_moving_it():
    started = ev.Match(t=0.1, state="started", teams=("Reds", "Blues"))
    images = painted([started, ev.Clock(t=0, clock_s=70, direction="up")], 1.2)
    assert (images[10] == images[20]).all()
    assert (images[20] != images[30]).any()
    assert extent(images[20]) == extent(images[30])


@pytest.mark.parametrize("size", [(2, 2), (64, 36), (360, 640)])
def test_long_names_at_the_largest_size_stay_inside_any_picture(size):
    name = "Wolfeschlegelsteinhausen " * 8
    score = ev.Score(t=0, home=name, away=name, home_score=100, away_score=99)
    painter = TimedPainter(
        display_settings(size=3, names="cards"), [score, *walk("a", lambda t: CLOSE, name=name, team=name)]
    )
    painter.paint(frame := grey(*size), 1)
    if size[0] > 100:
        changed = planes_of(frame)[0] != 128
        assert (changed[:90, 340:].any(), changed[500:, 340:].any(), changed[500:].any()) == (
            False,
            False,
            True,
        )


@given(st.integers(1, 9), st.integers(1, 9), st.integers(-12, 20), st.integers(-12, 20))
def test_a_sprite_is_blended_only_where_it_lies(width, height, left, top):
    chance = np.random.default_rng(width)
    image, opacity = chance.integers(16, 235, (height, width, 3)), chance.random((height, width))
    planes = planes_of(grey(16, 16))
    Sprite(image, opacity).blend(planes, left, top)
    expected = np.full((48, 48), 128.0)
    expected[top + 16 : top + 16 + height, left + 16 : left + 16 + width] += opacity * (image[..., 0] - 128)
    assert np.abs(planes[0] - expected[16:32, 16:32]).max() <= 1.5


def card_for(name, team="Reds", reactions=()):
    card, planes = Card("a", "7", name, team, "#c8102e", reactions=reactions), planes_of(grey(960, 540))
    Painter(display_settings()).paint(planes, State(cards=(card,)), {}, 1)
    return planes[0]


@pytest.mark.parametrize(("one", "other"), [("Žč", "Śř"), ("Жж", "Щщ"), ("Ωω", "Ψψ"), ("손흥민", "이강인")])
def test_names_in_any_script_are_drawn_with_their_own_letters(one, other):
    need("fc-match")
    if not font_for(one):
        need(f"a font for {one}")
    assert (card_for(one) != card_for(other)).any()


def test_the_words_of_a_card_may_need_different_fonts():
    need("fc-match")
    if not font_for("손흥민"):
        need("a Korean font")
    assert (card_for("손흥민", "Beşiktaş Ǆ") != card_for("이강인", "Beşiktaş Ǆ")).any()
    assert (card_for("손흥민 Ǆ ქ") != card_for("이강인 Ǆ ქ")).any()


def test_a_card_shows_which_emoji_viewers_sent():
    need("fc-match")
    if not font_for("😂😮"):
        need("a font with emoji")
    assert (card_for("A", reactions=(("😂", 2),)) != card_for("A", reactions=(("😮", 2),))).any()


def test_a_file_that_is_no_font_is_refused(tmp_path):
    (font := tmp_path / "club.ttf").write_text("not a font")
    with pytest.raises(InputError, match="Give a TrueType file"):
        Lettering(str(font))
