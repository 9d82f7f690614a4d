"""Typed settings. Their defaults and meanings are in `config.yaml`."""

import os
import re
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
import yaml
from msgspec import Meta, Struct

from edge.errors import InputError
from edge.files import MODELS, SHIPPED, read_limited
from edge.text import as_text, did_you_mean

Share = Annotated[float, Meta(ge=0, le=1)]
Rate = Annotated[float, Meta(ge=0, le=120)]
Megabytes = Annotated[int, Meta(ge=1)]
StrategyName = Literal["full", "strided", "motion", "kit", "learned"]
Side = Literal["left", "right"]
_PATHS = {
    "data", "roster", "models", "source.video", "source.ca_file", "sport.model", "highlights.model",
    "chat.source", "clips.folder", "guide.source", "mqtt.password_file", "mqtt.ca_file", "display.font",
}  # fmt: skip
SETTING_OF = {
    "roster": "roster",
    "chat": "chat.source",
    "clips": "clips.folder",
    "guide": "guide.source",
    "channel": "guide.channel",
    "data": "data",
    "device": "device",
    "mqtt": "mqtt.url",
    "web": "web.address",
    "display": "display.enabled",
    "source": "source.video",
    "microphone": "source.microphone",
    "listen": "source.listen",
}
"""The options of commands that only stand for a setting."""
_NOT_A_PATH = re.compile(r"$|mqtt$|\w+:")


class SourceSettings(Struct, frozen=True):
    video: str
    listen: bool
    height_px: Annotated[int, Meta(ge=120, le=4320)]
    fps: Annotated[int, Meta(ge=1, le=120)]
    microphone: str
    microphone_is_feed: bool
    microphone_delay_s: Annotated[float, Meta(ge=-5, le=5)]
    hardware_decoder: bool
    sound_track: str
    programme: str
    ca_file: str


class PlayerSettings(Struct, frozen=True):
    min_confidence: Share
    searches_per_s: Rate
    search_height_px: Annotated[int, Meta(ge=96, le=2160)]
    strategy: StrategyName
    wide_strategy: StrategyName
    wide_after_s: Annotated[float, Meta(ge=0)]
    wide_tiles_per_s: Rate
    looks_per_s: Rate


class SportSettings(Struct, frozen=True):
    model: str


class HighlightSettings(Struct, frozen=True):
    sensitivity: Share
    model: str
    lead_in_s: Annotated[float, Meta(ge=0, le=30)]


class ChatSettings(Struct, frozen=True):
    source: str
    offset_s: Annotated[float, Meta(ge=-86_400, le=86_400)]
    irc_server: str


class ClipSettings(Struct, frozen=True):
    folder: str
    quota_mb: Megabytes
    ring_mb: Megabytes


class MatchSettings(Struct, frozen=True):
    idle_h: Annotated[float, Meta(gt=0, le=1000)]


class GuideSettings(Struct, frozen=True):
    source: str
    channel: str
    timezone: str
    extra_time_min: Annotated[int, Meta(ge=0, le=600)]


class SportsDbSettings(Struct, frozen=True):
    url: str
    key: str


class JournalSettings(Struct, frozen=True):
    limit_mb: Megabytes


class MqttSettings(Struct, frozen=True):
    url: str
    password_file: str
    ca_file: str
    commands: bool
    home_assistant: bool


class WebSettings(Struct, frozen=True):
    address: str


class DisplaySettings(Struct, frozen=True):
    enabled: bool
    fullscreen: bool
    names: Literal["both", "tags", "cards", "none"]
    size: Annotated[float, Meta(ge=0.5, le=3)]
    most_tags: Annotated[int, Meta(ge=1, le=30)]
    scoreboard: Literal["auto", "always", "never"]
    side: Side
    font: str


class Settings(Struct, frozen=True):
    device: str
    data: str
    roster: str
    models: str
    source: SourceSettings
    players: PlayerSettings
    sport: SportSettings
    highlights: HighlightSettings
    chat: ChatSettings
    clips: ClipSettings
    match: MatchSettings
    guide: GuideSettings
    sportsdb: SportsDbSettings
    journal: JournalSettings
    mqtt: MqttSettings
    web: WebSettings
    display: DisplaySettings

    @property
    def device_name(self) -> str:
        return self.device or socket.gethostname().split(".")[0]

    @property
    def data_folder(self) -> Path:
        return Path(self.data or _user_folder("XDG_DATA_HOME", ".local/share"))

    @property
    def model_folder(self) -> Path:
        return Path(self.models or MODELS)


_SECTIONS = {field.name: field.type for field in msgspec.structs.fields(Settings) if field.type is not str}
_CHOICES = {
    f"{section}.{field.name}": get_args(field.type)
    for section, kind in _SECTIONS.items()
    for field in msgspec.structs.fields(kind)
    if get_origin(field.type) is Literal
}


def _user_folder(variable: str, fallback: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / fallback) / "touchline"


def user_config() -> Path:
    """Where `touchline init` writes, and where `run` looks."""
    return _user_folder("XDG_CONFIG_HOME", ".config") / "config.yaml"


def settings_from_options(
    config: str | os.PathLike[str] | None,
    changes: Mapping[str, Any] | None,
    options: Mapping[str, Any],
    use_saved: bool = False,
) -> Settings:
    """With no `config`, and `use_saved`, the file that `touchline init` wrote is read."""
    for name in options.keys() - SETTING_OF.keys():
        raise TypeError(f"there is no option '{name}'")
    given = {SETTING_OF[name]: value for name, value in options.items() if value is not None}
    saved = user_config() if use_saved and user_config().exists() else None
    return load_settings(config or saved, {**(changes or {}), **given})


def load_settings(
    path: str | os.PathLike[str] | None = None, changes: Mapping[str, Any] | None = None
) -> Settings:
    """The defaults, then a file, then `changes` such as `{"mqtt.url": ...}`, of which None is skipped."""
    values = _read(SHIPPED / "config.yaml")
    given = {**(_read(Path(path)) if path else {})}
    for key in _PATHS & given.keys():
        if path and isinstance(given[key], str) and not _NOT_A_PATH.match(given[key]):
            given[key] = str(Path(path).parent / os.path.expanduser(given[key]))
    given |= {key: value for key, value in (changes or {}).items() if value is not None}
    for key, value in given.items():
        if key not in values:
            raise InputError(
                f"unknown setting '{key}'.{did_you_mean(key, values) or ' docs/settings.md lists them all'}"
            )
        if key in _CHOICES and value not in (choices := _CHOICES[key]):
            hint = did_you_mean(str(value), choices) or f" Choose from {', '.join(choices)}"
            raise InputError(f"{key} cannot be '{value}'.{hint}")
        values[key] = (
            _TRUTH.get(value.lower(), value) if isinstance(value, str) and values[key] in _TRUTH else value
        )
    nested: dict[str, Any] = {}
    for key, value in values.items():
        section, _, name = key.rpartition(".")
        (nested.setdefault(section, {}) if section else nested)[name] = (
            os.fspath(value) if isinstance(value, Path) else value
        )
    try:
        settings = msgspec.convert(nested, Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, _, key = str(error).rpartition(" - at `$.")
        raise InputError(f"bad value for {key.rstrip('`')}: {problem.replace('`', '')}") from None
    if not re.fullmatch(r"[\w\-. ]{1,64}", settings.device_name):
        raise InputError(
            f"the device name '{settings.device}' goes into MQTT topics: "
            "use up to 64 letters, digits, - and _"
        )
    return settings


_TRUTH = {"true": "true", "yes": "true", "on": "true", "false": "false", "no": "false", "off": "false"}


def read_yaml(text: str, name: str) -> Any:
    """Every scalar stays text, so that `off`, `07` and `12:30` mean what was typed."""
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text, yaml.CBaseLoader)):
            raise InputError(f"{name} uses a YAML alias (*). Write the value out")
        return yaml.load(text, yaml.BaseLoader)
    except RecursionError:
        raise InputError(f"{name} is nested far too deeply. Check that it is the right file") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(
            f"{name} is not valid YAML{where}: {getattr(error, 'problem', 'a stray character')}"
        ) from None


def _read(path: Path) -> dict[str, Any]:
    document = read_yaml(as_text(read_limited(path, "config file", 1), str(path)), str(path)) or {}
    if not isinstance(document, dict):
        raise InputError(f"{path} should hold `setting: value` lines, as Touchline's config.yaml does")
    flat: dict[str, Any] = {}
    for key, value in document.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{name}".lower(): inner for name, inner in value.items()}
        elif value or key not in _SECTIONS:
            flat[key.lower()] = value
    return flat
