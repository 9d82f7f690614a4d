"""The pieces that a drawn scoreboard is put together from: words, logos and plates, in grey."""

import pickle
import random
import string
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import choice, randint, uniform

import cv2
import numpy as np

from edge.vision.scoreboard.strips import Rect, Role
from tools.corpus import DATA, cached

Font = dict[str, np.ndarray]
CHARACTERS = string.digits + string.ascii_letters + ":.-&+/()'"
FOREIGN = "БГДЖЗИЛПФЦЧШЩЫЭЮЯΔΘΛΞΣΨΩ"
_CAPITAL_PX, _ABOVE_PX, _PAGE_PX = 32, 4, 44
_PHOTO_WIDTH_PX, _PHOTO_HEIGHT_PX = 640, 320
# Folders of /usr/share/fonts with faces like television's, and how many faces to draw from each.
_FAMILIES = {
    **dict.fromkeys(("roboto", "open-sans", "urw-base35", "inter", "bebas-neue", "roadgeek"), 24),
    **dict.fromkeys(("lato", "play", "gemunu-libre", "league-spartan", "opendin", "clear-sans"), 12),
    **dict.fromkeys(("liberation2", "sora", "manrope", "paratype", "adf", "dejavu", "cabin", "jura"), 8),
    **dict.fromkeys(("b612", "cantarell", "oxygen", "yanone-kaffeesatz", "karla", "tiresias"), 4),
    **dict.fromkeys(("allerta", "dosis", "beteckna", "crosextra", "fonts-go", "national-park"), 3),
    **dict.fromkeys(("f500", "arkpandora", "jetbrains-mono", "freefont", "quicksand", "nanum"), 3),
}


def chance(probability: float) -> bool:
    return random.random() < probability


def _load_font(path: Path) -> Font | None:
    """None for a face that is hairline, or has old-style digits or no Latin letters."""
    from PIL import Image, ImageDraw, ImageFont

    face = ImageFont.truetype(path, 64)

    def glyph(character: str) -> np.ndarray:
        page = Image.new("L", (160, 160))
        ImageDraw.Draw(page).text((30, 110), character, 255, face, anchor="ls")
        return np.array(page)

    missing, pages = glyph("\U0010fffd"), {character: glyph(character) for character in CHARACTERS + FOREIGN}
    pages = {c: page for c, page in pages.items() if page.any() and not np.array_equal(page, missing)}
    if not pages.keys() >= set(CHARACTERS):
        return None
    heights = [cv2.boundingRect(pages[character])[3] for character in string.digits + "H"]
    left, top, width, height = cv2.boundingRect(pages["H"])
    ink = pages["H"].sum() / 255 / (width * height)
    if max(heights) > 1.14 * min(heights) or not 0.24 < ink < 0.88:
        return None
    scale, font = _CAPITAL_PX / height, {}
    first = round(top - _ABOVE_PX / scale)
    for character, page in pages.items():
        left, _, width, _ = cv2.boundingRect(page)
        cut = page[first : first + round(_PAGE_PX / scale), left : left + width]
        size = max(2, round(width * scale)), _PAGE_PX
        font[character] = cv2.resize(cut, size, interpolation=cv2.INTER_AREA)
    return font


@cache
def fonts() -> list[Font]:
    store = cached("board-fonts.pickle")
    if not store.exists():
        kept: list[Font] = []
        for family, count in _FAMILIES.items():
            paths = [path for path in Path("/usr/share/fonts").rglob("*.[ot]tf") if family in path.parts]
            paths = [path for path in paths if not path.name.startswith(("D05", "Z00", "Standard"))]
            upright = [path for path in paths if "Ital" not in path.name and "Obli" not in path.name]
            sample = random.sample(upright, min(len(upright), 2 * count))
            faces = [font for path in sample if (font := _load_font(path))]
            weights = [font["H"].mean() ** 1.5 for font in faces]
            kept += random.choices(faces, weights, k=count) if faces else []
        store.write_bytes(pickle.dumps(kept))
    loaded: list[Font] = pickle.loads(store.read_bytes())
    return loaded + [_reshaped(font) for font in loaded * 2]


def _reshaped(font: Font) -> Font:
    """Squarer or rounder, with a higher or lower waist: broadcasters have faces of their own."""
    bulge_x, bulge_y, waist = uniform(-0.1, 0.09), uniform(-0.07, 0.06), uniform(-0.09, 0.09)
    y = (np.arange(_PAGE_PX, dtype=np.float32) + 0.5 - _ABOVE_PX) / _CAPITAL_PX
    inside = y.clip(0, 1)
    y += bulge_y * np.sin(2 * np.pi * inside) + waist * np.sin(np.pi * inside)
    reshaped = {}
    for character, glyph in font.items():
        width = glyph.shape[1]
        x = (np.arange(width, dtype=np.float32) + 0.5) / width
        x += bulge_x * np.sin(2 * np.pi * x)
        across, down = np.meshgrid(x * width - 0.5, y * _CAPITAL_PX + _ABOVE_PX - 0.5)
        reshaped[character] = cv2.remap(
            glyph, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
    return reshaped


@cache
def photos() -> np.ndarray:
    """Real pictures without a broadcaster's board, all of one size."""
    store = cached("board-photos.npy")
    if not store.exists():
        sports = DATA / "jurjsorinliviu+Sports-Type-Classifier" / "data"
        paths = [path for path in sorted(sports.glob("*/*.jpg")) if path.parent.name != "volleyball"][::5]
        frames = sorted((DATA / "Po-Shin+MMSR_project" / "frames").glob("*.jpg"))[::8]
        frames += sorted((DATA / "skaczylo+football-image-dataset" / "images").glob("*/*"))[::2]
        frames += sorted((DATA / "NguyenLTVinh+jersey-number-cv" / "train" / "images").glob("*"))[::6]
        kept = []
        for path in paths + frames:
            image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
            if image is not None and len(image) >= 280:
                middle = image[len(image) // 8 : len(image) * 3 // 4] if path in frames else image
                kept.append(
                    cv2.resize(middle, (_PHOTO_WIDTH_PX, _PHOTO_HEIGHT_PX), interpolation=cv2.INTER_AREA)
                )
        np.save(store, np.stack(kept))
    return np.asarray(np.load(store, mmap_mode="r"))


def photo_patch(width: int, height: int, zoom: float) -> np.ndarray:
    photo = photos()[random.randrange(len(photos()))]
    across, down = (
        min(_PHOTO_WIDTH_PX, max(2, round(width / zoom))),
        min(_PHOTO_HEIGHT_PX, max(2, round(height / zoom))),
    )
    # The stands, where most that looks like lettering is, are at the top.
    left, top = randint(0, _PHOTO_WIDTH_PX - across), round(random.random() ** 2 * (_PHOTO_HEIGHT_PX - down))
    return cv2.resize(photo[top : top + down, left : left + across], (width, height))


@dataclass
class Layer:
    left: int
    top: int
    shade: np.ndarray | float
    cover: np.ndarray
    """From 0 to 1."""


@dataclass
class DrawnWord:
    rect: Rect
    text: str
    """What the reader should say."""
    role: Role | None
    """None for a logo or a dash, which is not a word."""


@dataclass
class Tile:
    width: int
    height: int
    layers: list[Layer] = field(default_factory=list)
    words: list[DrawnWord] = field(default_factory=list)

    def put(self, other: "Tile", x: int, y: int) -> None:
        self.layers += [Layer(each.left + x, each.top + y, each.shade, each.cover) for each in other.layers]
        for word in other.words:
            left, top, right, bottom = word.rect
            self.words.append(DrawnWord((left + x, top + y, right + x, bottom + y), word.text, word.role))

    def paint(self, canvas: np.ndarray) -> None:
        """Onto a float picture that holds all of it."""
        for layer in self.layers:
            rows, columns = layer.cover.shape
            under = canvas[layer.top : layer.top + rows, layer.left : layer.left + columns]
            under += (layer.shade - under) * layer.cover


def beside(tiles: Sequence[Tile], gap_px: float = 0, align: float = 0.5) -> Tile:
    whole = Tile(-round(gap_px), max(tile.height for tile in tiles))
    for tile in tiles:
        whole.put(tile, whole.width + round(gap_px), round((whole.height - tile.height) * align))
        whole.width += round(gap_px) + tile.width
    return whole


def stacked(tiles: Sequence[Tile], gap_px: float = 0, align: float = 0.5) -> Tile:
    whole = Tile(max(tile.width for tile in tiles), -round(gap_px))
    for tile in tiles:
        whole.put(tile, round((whole.width - tile.width) * align), whole.height + round(gap_px))
        whole.height += round(gap_px) + tile.height
    return whole


def padded(tile: Tile, width: float, height: float, align: float = 0.5) -> Tile:
    whole = Tile(max(round(width), tile.width), max(round(height), tile.height))
    whole.put(tile, round((whole.width - tile.width) * align), (whole.height - tile.height) // 2)
    return whole


@dataclass
class Face:
    font: Font = field(default_factory=lambda: choice(fonts()))
    stretch: float = field(default_factory=lambda: uniform(0.68, 1.45) if chance(0.7) else 1)
    spacing_px: int = field(default_factory=lambda: randint(1, 6) if chance(0.8) else randint(5, 10))
    slant: float = field(default_factory=lambda: uniform(0.1, 0.25) if chance(0.08) else 0)
    bolder_px: int = field(default_factory=lambda: choice((0, 0, 0, 1, 2)))
    even_digits: bool = field(default_factory=lambda: chance(0.5))
    shadow: bool = field(default_factory=lambda: chance(0.15))
    small_letters: str = field(default_factory=lambda: choice(("lower", "lower", "small", "raised")))

    def write(self, text: str, size_px: float, ink: float, role: Role | None) -> Tile:
        widths = [self._advance_px(character) for character in text]
        page, x = np.zeros((_PAGE_PX, sum(widths) + 20), np.uint8), 10
        for character, advance in zip(text, widths, strict=True):
            if character != " ":
                glyph = self._glyph(character)
                left = x + (advance - glyph.shape[1]) // 2
                page[:, left : left + glyph.shape[1]] = glyph
            x += advance
        if self.bolder_px:
            page = cv2.dilate(page, np.ones((self.bolder_px, self.bolder_px + 1), np.uint8))
        if self.slant:
            shear = np.array([[1, -self.slant, 20 * self.slant], [0, 1, 0]])
            page = cv2.warpAffine(page, shear, page.shape[::-1])
        left, _, width, _ = cv2.boundingRect(page)
        scale = size_px / _CAPITAL_PX
        size = max(1, round(width * scale * self.stretch)), round(_PAGE_PX * scale)
        cover = cv2.resize(page[:, left : left + width], size, interpolation=cv2.INTER_AREA) / np.float32(255)
        scale = size[1] / _PAGE_PX
        above = round(_ABOVE_PX * scale)
        top = _ABOVE_PX * scale - above
        layers = [Layer(1, 1 - above, 10, cover)] if self.shadow and ink > 128 else []
        said = "?" if set(text) & set(FOREIGN) else text.upper().replace("'", "?")
        word = DrawnWord((0, top, size[0], top + _CAPITAL_PX * scale), said, role)
        return Tile(size[0], round(size_px), [*layers, Layer(0, -above, ink, cover)], [word])

    def _glyph(self, character: str) -> np.ndarray:
        if character not in string.ascii_lowercase or self.small_letters == "lower":
            return self.font.get(character, self.font["&"][::-1])
        small = cv2.resize(self.font[character.upper()], None, fx=0.7, fy=0.68, interpolation=cv2.INTER_AREA)
        above = 1 if self.small_letters == "raised" else 11
        return cv2.copyMakeBorder(small, above, _PAGE_PX - len(small) - above, 0, 0, cv2.BORDER_CONSTANT)

    def _advance_px(self, character: str) -> int:
        if character == " ":
            return 9 + self.spacing_px
        width = self._glyph(character).shape[1]
        if character.isdigit() and self.even_digits:
            width = max(width, self.font["0"].shape[1])
        return int(width + self.spacing_px + self.bolder_px)


def logo(size_px: float) -> Tile:
    """A crest, a flag or an emblem: a shape filled with stripes, rings or a scrap of a photograph."""
    side, kind = 40, random.random()
    shade = cv2.equalizeHist(photo_patch(side, side, uniform(0.2, 1.5)))
    cover = np.zeros((side, side), np.uint8)
    if kind < 0.3:
        cv2.circle(cover, (20, 20), 19, 255, -1)
        cv2.circle(shade, (20, 20), randint(13, 18), randint(0, 255), randint(1, 6))
    elif kind < 0.5:
        outline = np.array([(4, 2), (36, 2), (35, randint(18, 30)), (20, 39), (5, 25)])
        cv2.fillPoly(cover, [outline], 255)
        cv2.polylines(shade, [outline], True, randint(0, 255), randint(1, 6))
    elif kind < 0.65:
        cover[7:33] = 255
        stripes = np.random.randint(0, 256, choice(((1, 3), (3, 1), (2, 1), (1, 2), (3, 3))), np.uint8)
        shade = cv2.resize(stripes, (side, side), interpolation=cv2.INTER_NEAREST)
    else:
        blobs = cv2.resize(
            np.random.rand(randint(3, 9), randint(3, 9)), (side, side), interpolation=cv2.INTER_CUBIC
        )
        cv2.circle(cover, (20, 20), randint(18, 24), 255, -1)
        cover[blobs < 0.4] = 0
        if chance(0.5):
            shade[:] = choice((20, 240))
    if chance(0.2):
        letter = cv2.resize(choice(fonts())[choice(string.ascii_uppercase)], (20, 28))
        shade[8:36, 10:30][letter > 128] = choice((10, 245))
    size = max(3, round(size_px * uniform(0.85, 1.5 if kind > 0.5 else 1.05))), max(3, round(size_px))
    shade, cover = (cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in (shade, cover))
    mark = DrawnWord((0.1 * size[0], 0.1 * size[1], 0.9 * size[0], 0.9 * size[1]), "?", None)
    return Tile(*size, [Layer(0, 0, shade.astype(np.float32), cover / np.float32(255))], [mark])


def bar(width_px: float, height_px: float, shade: float) -> Tile:
    width, height = max(1, round(width_px)), max(1, round(height_px))
    return Tile(width, height, [Layer(0, 0, shade, np.ones((height, width), np.float32))])


@dataclass
class Finish:
    """How the plates of one design look."""

    opacity: float = field(default_factory=lambda: uniform(0.55, 1) if chance(0.25) else 1)
    gloss: float = field(default_factory=lambda: uniform(5, 55) if chance(0.45) else 0)
    outline: float | None = field(default_factory=lambda: uniform(0, 255) if chance(0.25) else None)
    underline: float | None = field(default_factory=lambda: uniform(0, 255) if chance(0.15) else None)
    corner: str = field(default_factory=lambda: choice(("square",) * 5 + ("round", "slanted", "pointed")))

    def plate(self, tile: Tile, shade: float) -> Tile:
        width, height = tile.width, tile.height
        cover = np.full((height, width), self.opacity, np.float32)
        fill = np.full((height, width), shade, np.float32)
        if self.gloss:
            shape = choice(((2, 1), (3, 1), (5, 1), (1, 3), (3, 4)))
            fill += cv2.resize(
                np.random.uniform(-self.gloss, self.gloss, shape).astype(np.float32), (width, height)
            )
        if self.outline is not None:
            cv2.rectangle(fill, (0, 0), (width - 1, height - 1), self.outline)
        if self.underline is not None and height > 12:
            fill[-max(1, height // 10) :, 2:-2] = self.underline
        if self.corner != "square":
            y, depth = np.linspace(-1, 1, height)[:, None], min(height, width) / 4
            inset = {"round": y**4, "slanted": (1 - y) / 2, "pointed": abs(y)}[self.corner] * depth
            x = np.arange(width)
            cover *= (x + 1 - inset).clip(0, 1) * (width - x - inset[::-1]).clip(0, 1)
        return Tile(width, height, [Layer(0, 0, fill, cover), *tile.layers], tile.words)
