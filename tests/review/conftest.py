import subprocess

import pytest

from tests.export.conftest import counter, played, saved
from tests.web.conftest import browser, open_page, resolver_rules
from tools.peers import TOUCHLINE

__all__ = ["browser", "counter", "open_page", "played", "resolver_rules", "saved"]


@pytest.fixture
def page(open_page):
    return open_page("about:blank", 1400, 1000)


@pytest.fixture
def serve():
    """Starts `touchline review`, and returns the address that it prints."""
    servers = []

    def start(*arguments):
        command = [*TOUCHLINE, "review", "--web", "127.0.0.1:0", *map(str, arguments)]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return servers[-1].stdout.readline().strip()

    yield start
    for server in servers:
        with server:
            server.terminate()
