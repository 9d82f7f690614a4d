"""Invents scoreboards, and the other graphics that must not be taken for one."""

from collections.abc import Callable, Sequence
from random import choice, choices, randint, shuffle, uniform

from edge.vision.scoreboard.strips import Role
from tools.train import board_wording as wording
from tools.train.board_tiles import Face, Finish, Tile, bar, beside, chance, logo, padded, stacked

Colours = tuple[float, float]
"""Of a plate, and of its ink."""


def _colours() -> Colours:
    if chance(0.3):
        plate = uniform(150, 255)
        return plate, uniform(0, min(110, plate - 90))
    plate = uniform(0, 60) if chance(0.55) else uniform(50, 150)
    return plate, uniform(225, 255) if chance(0.8) else uniform(plate + 65, 255)


class Design:
    """One broadcaster's look, with team labels `unit_px` high."""

    def __init__(self, unit_px: float) -> None:
        self.unit_px, self.finish, self.face = unit_px, Finish(), Face()
        self.digit_face = self.face if chance(0.6) else Face()
        self.score_size = 1 if chance(0.45) else uniform(1, 1.7)
        self.height_px = unit_px * (self.score_size + uniform(0.35, 1.3))
        self.margin_px = unit_px * uniform(0.15, 1.1)
        self.gap_px = choice((0, 0, 1, uniform(0, 0.4) * unit_px))
        self.base = _colours()
        self.is_plain = chance(0.25)
        self.is_short, self.is_titled = chance(0.7), chance(0.1)
        self.highest = choice((3, 5, 9, 9, 45, 135))

    def colours(self) -> Colours:
        return self.base if self.is_plain or chance(0.25) else _colours()

    def text(self, text: str, size: float, colours: Colours, role: Role = Role.OTHER) -> Tile:
        face = self.digit_face if role in (Role.SCORE, Role.CLOCK) else self.face
        return face.write(text, max(3.5, size * self.unit_px), colours[1], role)

    def cell(
        self, tiles: Sequence[Tile], colours: Colours, width_px: float = 0, height_px: float = 0
    ) -> Tile:
        row = beside(tiles, max(self.margin_px * uniform(1, 1.6), 0.6 * self.unit_px))
        width_px = max(width_px, row.width + 2 * self.margin_px)
        return self.finish.plate(
            padded(row, width_px, max(height_px or self.height_px, row.height + 2)), colours[0]
        )

    def label(self, colours: Colours, role: Role = Role.TEAM) -> Tile:
        text = wording.team(self.is_short)
        return self.text(text.title() if self.is_titled else text, 1, colours, role)

    def score(self, colours: Colours, role: Role = Role.SCORE) -> Tile:
        return self.text(wording.score(self.highest), self.score_size, colours, role)

    def emblem(self) -> Tile:
        return logo(self.height_px * uniform(0.7, 1))

    def timing(self, is_american: bool, size: float, height_px: float = 0, width_px: float = 0) -> Tile:
        colours = self.colours()
        parts = [
            self.text(wording.clock(20 if is_american else choice((45, 95, 120))), size, colours, Role.CLOCK)
        ]
        if chance(0.95 if is_american else 0.15):
            parts.insert(choice((0, 0, 1)), self.text(wording.period(), size * uniform(0.7, 1), colours))
        cells = [self.cell(parts, colours, width_px, height_px)]
        if chance(0.55 if is_american else 0.12):
            colours = colours if chance(0.5) else self.colours()
            extra = wording.shot_clock() if is_american else f"+{randint(1, 9)}"
            cells.append(
                self.cell([self.text(extra, size * uniform(0.7, 1.05), colours)], colours, 0, height_px)
            )
        return beside(cells, self.gap_px)

    def trimmed(self, board: Tile) -> Tile:
        """With the logos and notes that surround a board."""
        if chance(0.45):
            colours = self.colours()
            mark = (
                self.emblem()
                if chance(0.6)
                else Face().write(wording.name(randint(2, 5)), self.unit_px, colours[1], Role.OTHER)
            )
            parts = [
                self.cell([mark], colours) if chance(0.8) else logo(self.height_px * uniform(1, 1.8)),
                board,
            ]
            board = beside(parts[:: choice((1, 1, -1))], self.gap_px, choice((0, 0.5)))
        for _ in range(choices((0, 1, 2), (6, 3, 1))[0]):
            colours, size = self.colours(), uniform(0.55, 0.9)
            notes = [self.text(wording.note(), size, colours) for _ in range(randint(1, 2))]
            strip = self.cell(notes, colours, choice((0, board.width)), self.unit_px * size * uniform(1.4, 2))
            board = stacked([board, strip][:: choice((1, -1))], self.gap_px, choice((0, 0.5, 1)))
        return board

    def ticker(self) -> Tile:
        """Other games' scores."""
        colours, size, parts = self.colours(), uniform(0.6, 0.85), []
        for _ in range(2):
            parts += [logo(self.unit_px)] if chance(0.4) else []
            parts += [
                self.text(text, size, colours) for text in (wording.team(True), wording.score(self.highest))
            ]
        parts.append(self.text(choice(("FINAL", wording.period(), wording.note())), size, colours))
        return self.cell(parts, colours, 0, self.unit_px * size * uniform(1.5, 2))


def _middle(design: Design) -> Tile:
    """Two scores side by side, with whatever parts them."""
    colours, unit_px, kind = design.colours(), design.unit_px, uniform(0, 1)
    scores = design.score(colours), design.score(colours)
    if kind < 0.3:
        return beside([design.cell([score], colours) for score in scores], choice((1, 2, design.gap_px)))
    if kind < 0.68:
        between = design.digit_face.write(choice("---------:"), unit_px * design.score_size, colours[1], None)
        gap_px = unit_px * choice((uniform(0.05, 0.2), uniform(0.1, 0.6)))
    elif kind < 0.82:
        between = bar(unit_px * uniform(0.05, 0.15), design.height_px * uniform(0.5, 1), uniform(*colours))
        gap_px = unit_px * uniform(0.35, 1)
    elif kind < 0.93:
        between, gap_px = logo(design.height_px * uniform(0.2, 1.1)), unit_px * uniform(0.3, 0.9)
    else:
        between, gap_px = Tile(1, 1), unit_px * uniform(0.4, 0.9)
    return design.cell([beside([scores[0], between, scores[1]], gap_px)], colours)


def _football(design: Design) -> Tile:
    has_labels, has_crests, has_stripes = chance(0.88), chance(0.3), chance(0.4)
    sides, shared = [], design.colours() if chance(0.6) else None
    width_px, crest_order = (
        design.unit_px * choice((0, uniform(0, 6 if design.is_short else 14))),
        choice((1, 1, -1)),
    )
    for order in (1, -1):
        colours = shared or design.colours()
        parts = [design.emblem()] if has_crests or not has_labels else []
        parts += [design.label(colours)] if has_labels else []
        cells = [design.cell(parts[:: order * crest_order], colours, width_px)]
        if has_stripes:
            stripe = bar(
                design.unit_px * uniform(0.15, 0.6), design.height_px * uniform(0.6, 1), uniform(0, 255)
            )
            cells.insert(0, stripe)
        sides.append(beside(cells[:: order * crest_order]))
    size, place = (
        uniform(0.8, 1.35),
        choice(("left", "left", "left", "right", "right", "below", "below", "between", "none", "none")),
    )
    if place == "between":
        colours = design.colours()
        home, away = (design.cell([design.score(colours)], colours) for _ in range(2))
        return beside([sides[0], home, design.timing(chance(0.3), size), away, sides[1]], design.gap_px)
    row = beside([sides[0], _middle(design), sides[1]], design.gap_px)
    if chance(0.2):
        colours = design.colours()
        row = beside(
            [
                row,
                design.cell([design.text(wording.beside_the_score(), uniform(0.7, 1.05), colours)], colours),
            ]
        )
    if place == "below":
        timing = design.timing(False, size, design.unit_px * size * uniform(1.4, 2))
        return stacked([row, timing][:: choice((1, 1, 1, -1))], design.gap_px, choice((0, 0.5, 0.5)))
    if place == "none":
        return row
    gap_px = choice((design.gap_px, design.unit_px * uniform(0, 1)))
    return beside([design.timing(False, size), row][:: 1 if place == "left" else -1], gap_px)


def _team_blocks(design: Design, is_mirrored: bool, role: Role = Role.SCORE) -> list[Tile]:
    """Each team's label and score, with the lesser numbers that American boards put by them."""
    has_labels, unit_px = chance(0.82), design.unit_px
    has_logos, has_ranks, has_records = chance(0.45) or not has_labels, chance(0.08), chance(0.15)
    has_counts, has_timeouts, is_boxed = chance(0.22), chance(0.35), chance(0.5)
    label_px = unit_px * (uniform(3, 7) if design.is_short else uniform(9, 13))
    score_px = unit_px * design.score_size * (len(str(design.highest)) * 0.9 + uniform(0.5, 1.4))
    score_colours, count_colours, small = design.colours(), design.colours(), uniform(0.5, 0.72)
    count_name, logo_at, align = (
        choice(("", "SHOTS", "FOULS", "SOG")),
        choice((0, 0, 0, 9)),
        choice((0.2, 0.5)),
    )
    blocks = []
    for order in (1, -1 if is_mirrored else 1):
        colours = design.colours()
        parts = [design.label(colours, Role.TEAM if role == Role.SCORE else role)] if has_labels else []
        if has_ranks:
            parts.insert(0, design.text(str(randint(1, 25)), small, colours))
        if has_records:
            parts.append(design.text(wording.record(), small, colours))
        if has_logos:
            parts.insert(logo_at, design.emblem())
        named = padded(beside(parts[::order], unit_px * 0.6), label_px, 0, align)
        behind = score_colours if is_boxed else colours
        cells = [design.cell([named], colours), design.cell([design.score(behind, role)], behind, score_px)]
        if has_counts:
            count = [
                design.text(str(randint(0, 35)), small if count_name else uniform(0.75, 1), count_colours)
            ]
            count = [design.text(count_name, 0.42, count_colours), *count] if count_name else count
            cells.append(design.cell([stacked(count, 2)], count_colours, unit_px * 2.2))
        block = beside(cells[::order])
        if has_timeouts:
            marks = [bar(unit_px * 0.8, unit_px * 0.17, colours[1]) for _ in range(randint(1, 5))]
            under = (
                beside(marks, unit_px * 0.25) if chance(0.6) else design.text(wording.note(), 0.45, colours)
            )
            block = stacked(
                [block, design.finish.plate(padded(under, block.width, unit_px * 0.75), colours[0])]
            )
        blocks.append(block)
    return blocks


def _american(design: Design) -> Tile:
    is_mirrored, size = chance(0.3), uniform(0.75, 1.4)
    home, away = _team_blocks(design, is_mirrored)
    if chance(0.22):
        teams = beside([home, away], design.gap_px)
        timing = design.timing(
            True, size, design.unit_px * size * uniform(1.4, 2), teams.width * uniform(0, 0.8)
        )
        return stacked([teams, timing][:: choice((1, -1))], design.gap_px, choice((0, 0.5)))
    timing = design.timing(chance(0.85), size)
    if chance(0.2):
        colours = design.colours()
        lines = [
            design.text(wording.clock(15), size, colours, Role.CLOCK),
            design.text(wording.period(), 0.65, colours),
        ]
        timing = design.cell([stacked(lines[:: choice((1, -1))], design.unit_px * 0.4)], colours)
    cells = [home, away]
    cells.insert(1 if is_mirrored and chance(0.7) else choice((2, 2, 2, 0)), timing)
    if chance(0.35):
        colours = design.colours()
        cells.append(
            design.cell([design.text(choice((wording.down, wording.note))(), size, colours)], colours)
        )
    board = beside(cells, design.gap_px, choice((0, 0.5)))
    return (
        stacked([board, design.ticker()], design.unit_px * uniform(0, 1), uniform(0, 1))
        if chance(0.1)
        else board
    )


def _one_above_the_other(design: Design) -> Tile:
    teams, size = stacked(_team_blocks(design, False), design.gap_px, 1), uniform(0.75, 1.1)
    if chance(0.3):
        return beside(
            [teams, design.timing(chance(0.6), size, teams.height)][:: choice((1, 1, -1))], design.gap_px
        )
    timing = design.timing(
        chance(0.7), size, design.unit_px * size * uniform(1.4, 2), teams.width * uniform(0.6, 1)
    )
    return stacked([teams, timing][:: choice((1, -1))], design.gap_px, choice((0, 0.5)))


def _tennis(design: Design) -> Tile:
    columns = [design.colours() for _ in range(randint(1, 4))]
    width_px, rows, has_points = design.unit_px * uniform(9, 14), [], chance(0.7)
    for _ in range(2):
        player = wording.team(False)
        player = player.title() if design.is_titled else player
        cells = [design.cell([padded(design.text(player, 1, design.base), width_px, 0, 0)], design.base)]
        for colours in columns:
            is_points = has_points and colours is columns[-1] and len(columns) > 1
            text = choice(("0", "15", "30", "40", "AD")) if is_points else str(randint(0, 7))
            cells.append(design.cell([design.text(text, 1, colours)], colours, design.unit_px * 2.2))
        rows.append(beside(cells))
    return stacked(rows, design.gap_px, 1)


def _cricket(design: Design) -> Tile:
    runs = f"{randint(0, 350)}{choice('-/')}{randint(0, 9)}"
    groups = [[wording.team(True), runs, f"{randint(0, 49)}.{randint(0, 5)}"]]
    groups += [[wording.team(False), str(randint(0, 99)), str(randint(0, 99))] for _ in range(randint(0, 2))]
    shuffle(groups)
    cells = []
    for group in groups:
        colours = design.colours()
        sizes = (1, design.score_size if runs in group else 1, 0.7)
        cells.append(
            design.cell([design.text(*each, colours) for each in zip(group, sizes, strict=True)], colours)
        )
    return beside(cells, design.gap_px)


def _caption(design: Design) -> Tile:
    rows = []
    for _ in range(randint(1, 3)):
        colours, size = design.colours(), uniform(0.7, 1.2)
        texts = [wording.note() for _ in range(randint(1, 2))]
        if chance(0.5):
            texts.insert(choice((0, 2)), str(randint(1, 45)))
        rows.append(design.cell([design.text(text, size, colours) for text in texts], colours))
    return stacked(rows, design.gap_px, choice((0, 0.5)))


_LAYOUTS: dict[Callable[[Design], Tile], int] = {
    _football: 40,
    _american: 34,
    _one_above_the_other: 13,
    _tennis: 4,
    _cricket: 3,
    _caption: 5,
}


def draw_graphic(unit_px: float) -> Tile:
    design = Design(unit_px)
    layout = choices(list(_LAYOUTS), list(_LAYOUTS.values()))[0]
    return design.trimmed(layout(design))
