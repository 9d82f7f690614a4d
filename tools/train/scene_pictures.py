"""The pictures that the scene model learns from: gathered once, shrunk, and cleared of repeats."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from tools.corpus import CORPUS, DATA, cached, is_measure_only, rows, scene_part
from tools.train.pictures import fingerprint

LONGEST_SIDE_PX = 400
PHOTOS = "jurjsorinliviu+Sports-Type-Classifier/data"
# Folders of web photos that are named for their sport, and how many to take of each.
PHOTO_FOLDERS = {
    **dict.fromkeys(("football", "basketball", "tennis", "formula1"), 450),
    **dict.fromkeys(("swimming", "hockey", "baseball", "cricket"), 280),
    **dict.fromkeys(("badminton", "kabaddi", "ice_hockey", "table_tennis", "motogp", "chess"), 130),
    **dict.fromkeys(("boxing", "gymnastics", "fencing", "wrestling", "wwe", "weight_lifting"), 60),
}
# Folders of video frames: the sport, and how many to take.
FRAMES = {
    "skaczylo+football-image-dataset/images": ("football", 250),
    "Donalcon+football_player_tracking/football-players-detection-1": ("football", 50),
    "Donalcon+football_player_tracking/Data": ("gaelic_football", 21),
    "CodeProcessor+rugby-events-dataset/assets": ("rugby", 3),
    "spadigicmu+american-football-analysis-yolo/input_images": ("american_football", 12),
    "PixelSenseiAvi+Baseball-detection": ("baseball", 26),
    "animore+cricket-object-identifier/resources/images/final_combined/all_images": ("cricket", 80),
    "PythoneerSamurai+computer-vision-datasets": ("volleyball", 25),
}
VIDEOS = {
    "GustavoFiguerido+GustavoFiguerido.github.io": "football",
    "IbrahimSakib35+Football-Foul-Detection": "football",
    "dylandru+BaseballCV": "baseball",
    "eliordi+Club-Balonmano-Project": "handball",
}
# Pictures of anything, for the teacher to sort: the sport that each source is about, and how many to take.
MIXED = {
    "Po-Shin+MMSR_project/frames": ("basketball", 260),
    "SwamiKannan+Formula1-car-detection-using-Yolov5/test/image/raw": ("formula1", 10),
    "GustavoFiguerido+GustavoFiguerido.github.io": ("football", 20),
    "Hingaz04+Kisima-Football-Club-Website": ("football", 60),
    "rishabhk1+Football-club-website": ("football", 30),
    "saurabhsingh0+Football-Club-Website": ("football", 20),
    "No1zee+ZimRugby/public/images/gallery": ("rugby", 220),
    "RichardBroodryk+rugby-anthem-zone-3": ("rugby", 200),
    "steveshammah+impala-rugby": ("rugby", 70),
    "Titanes-Rugby+titanes--rc--webpage": ("rugby", 45),
    "bzhao-1+carleton-rugby-website": ("rugby", 30),
    "theridgerugby+theridgerugby.github.io": ("rugby", 12),
    "Bloomob+clocahandball": ("handball", 50),
    "Damian21587+balonmanoencuba/public/image": ("handball", 16),
    "LoricBndn+bouzonville-handball-site": ("handball", 30),
    "sapotronRonny+pag.-balonmano": ("handball", 40),
    "LauvaGames+Bibione-Beach-Volley-Marathon": ("beach_volley", 120),
    "IAndreev1+Arapya-Beach-Volley": ("beach_volley", 30),
    "Szajerbajer+Beach-Volleyball-Team-Website": ("beach_volley", 12),
    "FerCandio+CyclingWorld": ("cycling", 50),
    "doedotdev+uc-cycling-team": ("cycling", 130),
    "ivanjvic+fotografiaivanvicente": ("cycling", 30),
    "peckhamcc+www": ("cycling", 40),
    "natinho68+SnowTricks": ("snowboard", 40),
    "zohac+snowtricks": ("snowboard", 22),
    "gitmathub+dasilva-surfcamp-11ty": ("water_sports", 80),
    "kanchu12345+hiri-surf-school": ("water_sports", 50),
    "rickithadi+uluwatu-surf-school/public": ("water_sports", 40),
    "MohamedAbdelAleem-cs+NN_Sports_classification": ("", 400),
    "learning-zone+website-templates": ("", 450),
}
# Correlations of fingerprints above which a picture counts as a copy of a held-out one, or as a repeat.
_NEAR_HELD_OUT, _REPEAT = 0.93, 0.985


@dataclass
class ScenePicture:
    name: str
    kind: str
    """`photo` and `frame` are labelled by their source, `still` by the corpus, `mixed` by the teacher."""
    source: str
    sport: str
    view: str = ""

    def read(self) -> np.ndarray:
        return np.asarray(cv2.imread(str(cached("scenes") / f"{self.name}.jpg")))


Candidate = tuple[np.ndarray | None, str, str, str, str]


def catalogue() -> list[ScenePicture]:
    index = cached("scenes.json")
    if not index.exists():
        index.write_text(json.dumps([asdict(picture) for picture in _gather()]))
    return [ScenePicture(**fields) for fields in json.loads(index.read_text())]


def _read(path: Path) -> np.ndarray | None:
    size = path.stat().st_size
    large = cv2.IMREAD_REDUCED_COLOR_4 if size > 700_000 else cv2.IMREAD_REDUCED_COLOR_2
    return cv2.imread(str(path), large if size > 90_000 and path.suffix != ".png" else cv2.IMREAD_COLOR)


def _gather() -> Iterator[ScenePicture]:
    held = [
        fingerprint(np.asarray(cv2.imread(str(CORPUS / folder / row["file"]), cv2.IMREAD_REDUCED_COLOR_4)))
        for folder in ("views", "sports")
        for row in rows(f"{folder}/sources.csv")
        if scene_part(row) != "train"
    ]
    held_prints, prints, count = np.array(held, np.float32), np.zeros((20_000, 256), np.float32), 0
    cached("scenes").mkdir(exist_ok=True)
    for image, kind, source, sport, view in _candidates():
        if image is None or min(image.shape[:2]) < 110 or max(image.shape) > 3 * min(image.shape[:2]):
            continue
        scale = min(1.0, LONGEST_SIDE_PX / max(image.shape))
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        prints[count] = mark = fingerprint(image[::2, ::2]).astype(np.float32)
        if kind != "frame" and (held_prints @ mark).max() > _NEAR_HELD_OUT:
            continue
        if (prints[:count] @ mark > _REPEAT).any():
            continue
        cv2.imwrite(str(cached("scenes") / f"{count}.jpg"), image)
        yield ScenePicture(str(count), kind, source, sport, view)
        count += 1


def _pictures_in(folder: str, most: int) -> Iterator[np.ndarray | None]:
    paths = [
        path
        for path in sorted((DATA / folder).rglob("*"))
        if path.suffix.lower() in (".jpg", ".jpeg", ".webp", ".png") and "PES_21" not in path.name
        if 12_000 < path.stat().st_size < 2_000_000
    ]
    if not paths:
        raise FileNotFoundError(f"no pictures in {DATA / folder}")
    for index in np.unique(np.linspace(0, len(paths) - 1, most).astype(int)):
        yield _read(paths[index])


def _frames_of(path: Path, step: int) -> Iterator[tuple[int, np.ndarray]]:
    with av.open(str(path)) as clip:
        for index, frame in enumerate(clip.decode(video=0)):
            if index % step == step // 2:
                yield index, frame.to_ndarray(format="bgr24")


def _corpus_candidates() -> Iterator[Candidate]:
    for row in rows("views/sources.csv"):
        if scene_part(row) == "train":
            yield _read(CORPUS / "views" / row["file"]), "frame", row["repo"], "football", row["label"]
    for row in rows("sports/sources.csv"):
        if scene_part(row) == "train":
            yield _read(CORPUS / "sports" / row["file"]), "still", row["repo"], row["label"], ""
    clips, shots = rows("clips/sources.csv"), rows("clips/shots.csv")
    held_repos = {row["repo"] for row in clips if scene_part(row) != "train"}
    for row in rows("boards/sources.csv"):
        if row["repo"] not in held_repos and not is_measure_only(row):
            yield _read(CORPUS / "boards" / row["file"]), "frame", row["repo"], row["sport"], ""
    for row in (row for row in clips if scene_part(row) == "train"):
        views = {
            index: shot["type"]
            for shot in shots
            if shot["file"] == row["file"]
            for index in range(int(shot["first_frame"]), int(shot["last_frame"]) + 1)
        }
        sport = row["sport"].replace("soccer", "football")
        for index, image in _frames_of(CORPUS / "clips" / row["file"], 10):
            yield image, "frame", row["file"], sport, views.get(index, "")


def _candidates() -> Iterator[Candidate]:
    yield from _corpus_candidates()
    for kind, folders in (("frame", FRAMES), ("mixed", MIXED)):
        for folder, (sport, most) in folders.items():
            yield from ((image, kind, folder, sport, "") for image in _pictures_in(folder, most))
    for folder, sport in VIDEOS.items():
        for path in sorted((DATA / folder).rglob("*.mp4")):
            yield from ((image, "frame", folder, sport, "") for _, image in _frames_of(path, 30))
    for folder, most in PHOTO_FOLDERS.items():
        sport = folder.replace("swimming", "water_sports")
        yield from ((image, "photo", folder, sport, "") for image in _pictures_in(f"{PHOTOS}/{folder}", most))
