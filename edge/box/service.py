"""The systemd unit."""

import getpass
import grp
import subprocess
import sys
from pathlib import Path

from edge.config import load_settings, user_config
from edge.errors import InputError

_UNIT_PATH = "/etc/systemd/system/touchline.service"
_DEVICE_GROUPS = ("video", "audio", "render", "input")


def _quoted(word: object) -> str:
    """See "Quoting" in systemd.syntax(7)."""
    text = str(word).replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n")
    return f'"{text}"'


def unit(config: Path | None) -> str:
    config = config or (user_config() if user_config().exists() else None)
    settings = load_settings(config and config.absolute())
    data = settings.data_folder.absolute()
    command = [sys.executable, "-m", "edge", "run", "--quiet", "--data", data]
    command += ["--config", config.absolute()] if config else []
    writable = [data, *([Path(settings.clips.folder).absolute()] if settings.clips.folder else [])]
    groups = [group.gr_name for group in grp.getgrall() if group.gr_name in _DEVICE_GROUPS]
    user = getpass.getuser()
    return f"""\
[Unit]
Description=Touchline
# No network target: the box must start without one.
After=local-fs.target sound.target
StartLimitIntervalSec=0

[Service]
Type=notify
User={user}
SupplementaryGroups={" ".join(groups)}
ExecStartPre=+/usr/sbin/runuser -u {user} -- mkdir -p {" ".join(map(_quoted, writable))}
ExecStart={" ".join(map(_quoted, command)).replace("$", "$$")}
EnvironmentFile=-/etc/touchline.env
Restart=always
RestartSec=2
WatchdogSec=30
TimeoutStopSec=70
NoNewPrivileges=yes
CapabilityBoundingSet=
ProtectSystem=strict
ProtectHome=read-only
ReadWritePaths={" ".join(_quoted(f"-{path}") for path in writable)}
PrivateTmp=yes
ProtectKernelTunables=yes
ProtectKernelModules=yes
ProtectControlGroups=yes
RestrictNamespaces=yes
RestrictSUIDSGID=yes
LockPersonality=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK

[Install]
WantedBy=multi-user.target
"""


def install(text: str) -> None:
    if not Path("/run/systemd/system").is_dir():
        raise InputError("this machine does not run systemd. Start `touchline run` from its own init system")
    sudo = [] if getpass.getuser() == "root" else ["sudo"]
    steps = [["tee", _UNIT_PATH], ["systemctl", "daemon-reload"]]
    steps += [["systemctl", action, "touchline"] for action in ("enable", "restart")]
    for step in steps:
        if subprocess.run(
            [*sudo, *step], input=text.encode(), stdout=subprocess.DEVNULL, check=False
        ).returncode:
            raise InputError(
                f"`{' '.join(step)}` failed. See `journalctl -u touchline`, and `touchline doctor`"
            )
