"""The training pictures: gathered once, shrunk, and cleared of anything near a held-out one."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from tools.corpus import CORPUS, DATA, cached, is_held_out, rows

LONGEST_SIDE_PX = 960
# Folder of the sports photo set: our label, and how many photos to take.
PHOTO_FOLDERS = {
    "football": ("football", 800),
    "basketball": ("basketball", 500),
    "tennis": ("tennis", 700),
    "formula1": ("formula1", 700),
    "swimming": ("water_sports", 700),
    **dict.fromkeys(("hockey", "ice_hockey", "baseball", "cricket"), ("other", 350)),
    **dict.fromkeys(("kabaddi", "chess", "shooting", "motogp"), ("other", 170)),
    "badminton": ("other", 600),
    **dict.fromkeys(("boxing", "gymnastics", "fencing", "table_tennis"), ("other", 300)),
    **dict.fromkeys(("wwe", "wrestling", "weight_lifting"), ("other", 200)),
}
SITE_PHOTOS = {
    "LauvaGames+Bibione-Beach-Volley-Marathon": "beach_volley",
    "IAndreev1+Arapya-Beach-Volley": "beach_volley",
    "Szajerbajer+Beach-Volleyball-Team-Website": "beach_volley",
    "FerCandio+CyclingWorld": "cycling",
    "doedotdev+uc-cycling-team": "cycling",
    "ivanjvic+fotografiaivanvicente": "cycling",
    "natan0j+bike-blog": "cycling",
    "peckhamcc+www": "cycling",
    "natinho68+SnowTricks": "snowboard",
    "zohac+snowtricks": "snowboard",
    "Florkin+snowtricks": "snowboard",
    "gitmathub+dasilva-surfcamp-11ty": "water_sports",
    "kanchu12345+hiri-surf-school": "water_sports",
    "o111oo11o+jumani-surf-school": "water_sports",
    "omarajraoui+arribasurfcamp": "water_sports",
    "rickithadi+uluwatu-surf-school": "water_sports",
    "semisse+wilddropsurfcamp": "water_sports",
    "VishalSandakelum+Becool-surf-school": "water_sports",
}
# Scenes with no sport, as in adverts and the news, and the step by which each folder is thinned.
EVERYDAY = {
    "everyday": 1,
    "learning-zone+website-templates": 1,
    "themewagon+carbook": 1,
    "surhud004+Foodish": 3,
}
CLIP_SPORTS = {"soccer": "football", "cricket": "other"}


@dataclass
class Picture:
    name: str
    origin: str
    group: str
    sport: str
    view: str = ""

    def read(self) -> np.ndarray:
        return np.asarray(cv2.imread(str(cached("pictures") / f"{self.name}.jpg")))


def catalogue() -> list[Picture]:
    index = cached("pictures.json")
    if not index.exists():
        index.write_text(json.dumps([asdict(picture) for picture in _gather()]))
    return [Picture(**fields) for fields in json.loads(index.read_text())]


def fingerprint(image: np.ndarray) -> np.ndarray:
    small = cv2.resize(image.mean(2), (16, 16), interpolation=cv2.INTER_AREA).ravel()
    small -= small.mean()
    return np.asarray(small / (np.linalg.norm(small) + 1e-6))


def _gather() -> Iterator[Picture]:
    held = [
        CORPUS / folder / row["file"]
        for folder in ("views", "sports")
        for row in rows(f"{folder}/sources.csv")
        if is_held_out(row)
    ]
    held += (CORPUS / "jerseys" / "frames").glob("[pv]*.jpg")
    prints = np.stack([fingerprint(np.asarray(cv2.imread(str(path)))) for path in held])
    cached("pictures").mkdir(exist_ok=True)
    for count, (image, origin, group, sport, view) in enumerate(_candidates()):
        if image is None or min(image.shape[:2]) < 120:
            continue
        scale = min(1.0, LONGEST_SIDE_PX / max(image.shape))
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        if origin not in ("wide", "clip") and (prints @ fingerprint(image)).max() > 0.93:
            continue
        cv2.imwrite(str(cached("pictures") / f"{count}.jpg"), image)
        yield Picture(str(count), origin, group, sport, view)


def _photos_in(folder: str) -> list[Path]:
    paths = (DATA / folder).rglob("*")
    return sorted(path for path in paths if path.suffix.lower() in (".jpg", ".jpeg", ".webp"))


def _candidates() -> Iterator[tuple[np.ndarray | None, str, str, str, str]]:
    def read(path: Path) -> np.ndarray | None:
        return cv2.imread(str(path))

    photos = DATA / "jurjsorinliviu+Sports-Type-Classifier" / "data"
    for folder, (sport, count) in PHOTO_FOLDERS.items():
        for path in sorted((photos / folder).glob("*.jp*g"))[:count]:
            yield read(path), "photo", folder, sport, ""
    for site, sport in SITE_PHOTOS.items():
        for path in _photos_in(site):
            yield read(path), "site", site, sport, ""
    for folder, step in EVERYDAY.items():
        for path in _photos_in(folder)[::step]:
            if path.stat().st_size > 20_000:
                yield read(path), "everyday", "everyday", "other", ""
    for path in sorted((DATA / "Po-Shin+MMSR_project" / "frames").glob("*.jpg"))[::4]:
        yield read(path), "nba", "nba", "basketball", ""
    for path in sorted((DATA / "skaczylo+football-image-dataset" / "images").glob("*/*"))[::2]:
        yield read(path), "wide", "skaczylo", "football", "long"
    for row in rows("views/sources.csv"):
        if not is_held_out(row):
            yield read(CORPUS / "views" / row["file"]), "views", row["repo"], "football", row["label"]
    for row in rows("sports/sources.csv"):
        if not is_held_out(row):
            yield read(CORPUS / "sports" / row["file"]), "sports", row["repo"], row["label"], ""
    shots = rows("clips/shots.csv")
    for row in rows("clips/sources.csv"):
        if is_held_out(row):
            continue
        views = {
            index: shot["type"]
            for shot in shots
            if shot["file"] == row["file"]
            for index in range(int(shot["first_frame"]), int(shot["last_frame"]) + 1)
        }
        with av.open(str(CORPUS / "clips" / row["file"])) as clip:
            for index, frame in enumerate(clip.decode(video=0)):
                if index % 15 == 7:
                    image = frame.to_ndarray(format="bgr24")
                    yield image, "clip", row["file"], CLIP_SPORTS[row["sport"]], views.get(index, "")
