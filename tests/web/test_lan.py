import subprocess
import sys
from pathlib import Path

from tests.footage import need

ADDRESS = "192.0.2.1"


def test_match_day_on_a_lan(long_look, tmp_path):
    """`on_a_lan.py` binds every address, so it runs in a network of its own, which nothing can reach."""
    need("unshare", "ip", "chromium")
    script = f'ip link set lo up && ip address add {ADDRESS}/32 dev lo && VIDEO="$0" exec "$@"'
    tests = Path(__file__).with_name("on_a_lan.py")
    pytest = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--basetemp", tmp_path / "lan", tests]
    command = ["unshare", "--map-root-user", "--net", "sh", "-c", script, long_look, *pytest]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "1 passed" in result.stdout) == (0, True), result.stdout + result.stderr
