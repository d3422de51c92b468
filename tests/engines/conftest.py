"""Real Firefox and WebKit, through Selenium. A missing one is skipped, but not in .ci/run."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tests.engines.tab import Tab

QUIET_FIREFOX = {
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # localhost needs no look-up
    "media.gmp-manager.updateEnabled": False,
}


def needed(path, name):
    if not path:
        stop = pytest.fail if os.environ.get("REQUIRE_ENGINES") else pytest.skip
        stop(f"{name} is not installed. .ci/install-engines installs it.")
    return str(path)


def program(*names):
    return needed(next(filter(None, map(shutil.which, names)), None), names[0])


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def screen():
    """The name of a new X display. WebKitGTK has no headless mode."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def webkit():
    path, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    browsers = Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")
    options.binary_location = needed(next(browsers, None), "WebKitGTK's MiniBrowser")
    options.add_argument("--automation")
    with screen() as display:
        env = {**os.environ, "DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        with webdriver.WebKitGTK(options, WebKitService(path, env=env)) as driver:
            yield driver


@pytest.fixture(scope="package", params=[firefox, webkit], ids=lambda start: start.__name__)
def driver(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with request.param() as started:
            yield started


@pytest.fixture
def tab(driver, live_server, table):
    """Signed in as player1, with nothing stored."""
    driver.get(f"{live_server.url}/accounts/login/")
    driver.delete_all_cookies()
    driver.execute_script("localStorage.clear()")
    session = table.player1.client.cookies["sessionid"].value
    driver.add_cookie({"name": "sessionid", "value": session, "path": "/"})
    yield Tab(driver, live_server.url + table.url())
    driver.get("about:blank")
