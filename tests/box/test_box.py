import subprocess

from edge.config import load_settings, user_config
from tests.footage import need, refusal, touchline
from tools.peers import free_port


def test_doctor_passes_without_hardware_that_nothing_asks_for():
    result = touchline("doctor")
    assert (result.returncode, "FAIL" in result.stdout, "read a test shirt" in result.stdout) == (
        0,
        False,
        True,
    )


def test_d11_doctor_fails_on_what_is_configured_and_keeps_secrets():
    login = f"user:s3cret@127.0.0.1:{free_port()}"
    result = touchline(
        "doctor", "--mqtt", f"mqtt://{login}", "--set", f"source.video=rtsp://{login}/a?k=s3cret"
    )
    failed = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("FAIL")]
    assert (result.returncode, failed, "s3cret" in result.stdout + result.stderr) == (
        1,
        ["source", "broker"],
        False,
    )


def test_init_writes_a_config_with_links_and_never_loses_one():
    result = touchline("init", "--yes", "--lan")
    assert "watch?token=" in result.stdout
    assert "█" in result.stdout
    assert load_settings(user_config()).web.address == "0.0.0.0:8080"
    assert "exists" in refusal(touchline("init", "--yes"))


def test_systemd_accepts_the_unit(tmp_path):
    need("systemd-analyze")
    (config := tmp_path / "my 100% venue.yaml").write_text("clips:\n  folder: my clips\n")
    (unit := tmp_path / "touchline.service").write_text(touchline("service", "--config", config).stdout)
    verdict = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (verdict.returncode, "touchline.service" in verdict.stderr) == (0, False), verdict.stderr
    assert "WatchdogSec=" in unit.read_text()


def test_bench_gives_a_cost_for_each_stage_and_a_verdict_for_each_input():
    lines = touchline("bench").stdout.splitlines()
    assert {"transitions", "views", "players", "sport", "sound"} <= {line.split(" ")[0] for line in lines}
    assert sum(line.endswith(("keeps up", "sheds work")) for line in lines) == 8
