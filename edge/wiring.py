"""Which analyzers run, in what order, and which event types need each."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from edge.audio.listener import Listener
from edge.audio.model import SoundModel
from edge.config import Settings
from edge.events import EVENT_TYPES
from edge.highlights.excitement import ExcitementAnalyzer
from edge.highlights.model import Scorer
from edge.highlights.picker import Picker
from edge.inference import Svm
from edge.loop import Factory
from edge.match.desk import Rosters
from edge.match.steward import Steward
from edge.vision.digits import DigitModel
from edge.vision.finder import Finder
from edge.vision.players import PlayerAnalyzer, load_finder
from edge.vision.shot_model import ShotModel
from edge.vision.signal import SignalWatch
from edge.vision.sport import Describer, SportAnalyzer, load_sport_model
from edge.vision.transitions import TransitionAnalyzer, TransitionModel
from edge.vision.views import ViewAnalyzer

_PICKED = {"highlight_start", "highlight"}
_SCORED = {"excitement", *_PICKED}
_HEARD = {"audio", "sound", *_SCORED}
DESCRIPTORS = "descriptors"
"""Not an event type: what training asks for, to get the sport model's input without the model."""
_DESCRIBED = {"sport", DESCRIPTORS}
_SEARCHED = {"player", "player_left", "highlight", *_DESCRIBED}
_FRAMED = {"view", *_SEARCHED}
_CUT = {"transition", *_FRAMED}
_SEEN = {"status", *_CUT}


class Wiring:
    """Loads each model once, when first needed. Analyzers are made afresh for each file."""

    def __init__(self, settings: Settings, types: Collection[str] = EVENT_TYPES) -> None:
        self._settings, self._types, self._folder = settings, set(types), settings.model_folder
        self.needs_pictures, self.needs_sound = bool(_SEEN & self._types), bool(_HEARD & self._types)

    def stages(
        self, rosters: Rosters, *, live: bool, start_s: float = 0, has_sound: bool = True
    ) -> list[Factory]:
        settings = self._settings
        stewards = []

        def steward() -> Steward:
            stewards.append(Steward(rosters, settings.guide.extra_time_min))
            return stewards[-1]

        def players() -> PlayerAnalyzer:
            return PlayerAnalyzer(self._finder, self._digits, settings.players, stewards[-1].lineup)

        table: list[tuple[set[str], Factory]] = [
            (self._types, steward),
            (_SEEN, SignalWatch),
            (_CUT, lambda: TransitionAnalyzer(self._transitions)),
            (_FRAMED, lambda: ViewAnalyzer(self._shots)),
            (_SEARCHED, players),
            (_DESCRIBED, Describer),
            ({"sport"}, lambda: SportAnalyzer(self._sport)),
            (_HEARD, lambda: Listener(self._sound)),
            (_SCORED, lambda: ExcitementAnalyzer(self._scorers(live, has_sound), start_s)),
            (_PICKED, lambda: Picker(settings.highlights, settings.clips.folder, start_s)),
        ]
        return [make for needed_by, make in table if needed_by & self._types]

    def _scorers(self, live: bool, has_sound: bool) -> list[Scorer]:
        """The user's own model, and the shipped one for any input that it does not take."""
        own = self._settings.highlights.model
        scorers = [Scorer(Path(own), live)] if own else []
        if has_sound and not any(scorer.hears_sound for scorer in scorers):
            scorers.append(Scorer(self._folder / "highlights-sound.npz", live))
        if self._settings.chat.source and not any(scorer.reads_chat for scorer in scorers):
            scorers.append(Scorer(self._folder / "highlights-chat.npz", live))
        return scorers

    @cached_property
    def _transitions(self) -> TransitionModel:
        return TransitionModel(self._folder)

    @cached_property
    def _shots(self) -> ShotModel:
        return ShotModel(self._folder)

    @cached_property
    def _finder(self) -> Finder:
        return load_finder(self._folder)

    @cached_property
    def _digits(self) -> DigitModel:
        return DigitModel(self._folder)

    @cached_property
    def _sport(self) -> Svm:
        return load_sport_model(Path(self._settings.sport.model or self._folder / "sport.npz"))

    @cached_property
    def _sound(self) -> SoundModel:
        return SoundModel(self._folder)
