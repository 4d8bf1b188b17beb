"""These tests use what the book's readers use: a browser, JupyterLab, the PDF and the wheel."""

import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.products import firefox, webkit
from tests.products.built import DESKTOP, SITE, serving

# Chromium draws parts of its own window as web pages, at about a second of processor time for each test.
# The first two lines stop that. This list replaces Playwright's own, so the rest is repeated from there.
UNWANTED_FEATURES = """
    InitialWebUI PreloadTopChromeWebUI SpareRendererForSitePerProcess WebUIReloadButton
    WebUIOmniboxAimPopup WebUIOmniboxFullPopup WebUIOmniboxPopup
    AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades LensOverlay
    MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
"""


@pytest.fixture(scope="session")
def require():
    """Return a path if it exists. Otherwise skip, or fail where REQUIRE_TOOLS is set, as it is in CI."""

    def check(path, advice):
        if not path or not Path(path).exists():
            (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(advice)
        return Path(path)

    return check


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Install the wheel, with any extras, in one clean environment, and return its folder of programs."""
    root, folder = Path(__file__).parents[2], tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", folder, root], check=True
    )  # by way of the sdist
    venv.create(folder / "env", with_pip=True)
    [wheel], programs = folder.glob("*.whl"), folder / "env/bin"

    def install(*extras):
        wanted = f"{wheel}[{','.join(extras)}]" if extras else wheel
        options = ["--quiet", "--no-compile", "--constraint", root / "constraints.txt"]
        subprocess.run([programs / "pip", "install", *options, wanted], check=True)
        return programs

    return install


@pytest.fixture(scope="session")
def browser(require):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    path = require(program, "install Chromium, and put it on PATH")
    features = ",".join(UNWANTED_FEATURES.split())
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[f"--disable-features={features}"])


@pytest.fixture(scope="session")
def firefox_downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def firefox_tab(require, tmp_path_factory, firefox_downloads):
    program = require(shutil.which("firefox-esr") or shutil.which("firefox"), "install Firefox")
    with firefox.launch(program, tmp_path_factory.mktemp("profile"), firefox_downloads) as tab:
        yield tab


@pytest.fixture(scope="session")
def webkit_tab(require, tmp_path_factory):
    driver = require(shutil.which("WebKitWebDriver"), "install WebKitWebDriver (Debian's webkit2gtk-driver)")
    xvfb = require(shutil.which("Xvfb"), "install Xvfb")
    with webkit.launch(driver, xvfb, tmp_path_factory.mktemp("home")) as tab:
        yield tab


@pytest.fixture(scope="session")
def axe(require):
    """The script of axe-core, which checks a page's accessibility."""
    advice = "run `npm install axe-core`, and set AXE_CORE to its axe.min.js"
    return require(os.environ.get("AXE_CORE"), advice).read_text("utf-8")


@pytest.fixture(scope="session")
def site(require):
    require(SITE / "index.html", "run `make book` first")


@pytest.fixture(scope="session")
def site_with_checker(require):
    require(SITE / "_static/checker/runtime.js", "run `make book` first, with npm")


@pytest.fixture(scope="session")
def server(site, tmp_path_factory):
    """The origin of a server that has the site at /book/, as project pages do, and again at /other/."""
    folder = tmp_path_factory.mktemp("served")
    for name in ("book", "other"):
        (folder / name).symlink_to(SITE)
    with serving(folder) as origin:
        yield origin


@pytest.fixture
def protocol():
    """A test reads the site from disk, unless it is parametrised with the protocol "http"."""
    return "file"


@pytest.fixture
def base(protocol, server):
    """The address of the built site."""
    return f"{server}/book/" if protocol == "http" else f"{SITE.as_uri()}/"


@pytest.fixture
def width():
    return DESKTOP


@pytest.fixture
def page(browser, base, width):
    """A tab that fails its test on a script error, a missing file or a request that leaves the site."""
    context = browser.new_context(base_url=base, viewport={"width": width, "height": 800})
    tab = context.new_page()
    faults = []

    def refuse(route):
        faults.append(f"external request: {route.request.url}")
        route.abort()

    def note_error(message):
        if message.type == "error":
            faults.append(message.text)

    tab.route(re.compile(f"^(?!{re.escape(base)})"), refuse)
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", note_error)
    yield tab
    context.close()
    assert faults == []
