"""The checker's runtime in Chromium and Firefox, on a bare page. Only the last test needs the built site."""

import gzip
import json

import pytest

from mathlib.book.browser import runtime
from mathlib.book.browser.runtime import site, sources
from mathlib.locale import catalogue
from mathlib.notes import respond
from mathlib.proof.recipes import Call, Recipe, WrittenStep
from tests.products.built import PAGES, ROOT, parsed, recipes, serving, weekly_except

pytestmark = pytest.mark.browser

RECIPE = Recipe((Call("positive", ("t",)),), Call("derive", ("b", "log(t)")), (WrittenStep("<= t - 1", ""),))
STEP = {"op": "replay", "recipe": RECIPE.to_json()}
PAGE = """<!doctype html><link rel="icon" href="data:,"><script src="checker/runtime.js"></script><script>
const catalogue = CATALOGUE;
const progress = [];
const ask = (request, signal) => maxentRuntime
    .ask(request, {catalogue, signal, onProgress: (...news) => progress.push(news)})
    .catch((error) => error.key ? [error.key, error.fields] : error.name);
</script>"""

# In place of mathlib.notes, this runs whatever Python a test sends, and replies with its `result`.
PROBE = b"""
import json, sys, time, js
from mathlib.locale import Message
from mathlib.proof import Context
from mathlib.proof.judging import clock

def endless():
    while True:
        pass

def respond(request):
    exec(json.loads(request)["code"], globals())
    return json.dumps(globals().pop("result", None))
"""
HANG = {"code": "js.console.log('hanging'); endless()"}
CHECK = {"code": "c = Context(); c.positive('t'); result = c.check('log(t) <= t - 1').status"}
STOPPED = "AbortError"


def natively(request):
    return json.loads(respond(json.dumps(request)))


@pytest.fixture(scope="module")
def folder(require, tmp_path_factory):
    """Holds a page with the runtime in book/, and one with the probe in probe/."""
    require(runtime.available() and ROOT, "the runtime needs npm, and a network the first time")
    folder = tmp_path_factory.mktemp("sites")
    runtime.install(folder / "book/checker")
    modules = sources.checker() | {"mathlib/notes/__init__.py": PROBE}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources, "checker", lambda: modules)
        patch.setattr(site, "_bundle_or_reason", site._bundle_or_reason.__wrapped__)
        runtime.install(folder / "probe/checker")
    for name in ("book", "probe"):
        (folder / name / "index.html").write_text(PAGE.replace("CATALOGUE", json.dumps(dict(catalogue()))))
    return folder


@pytest.fixture(scope="module")
def addresses(folder):
    with serving(folder) as origin:
        yield {"file": folder.as_uri(), "http": origin}


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def probe(page, addresses):
    page.goto(addresses["http"] + "/probe/index.html")
    return page


def ask(page, request):
    return page.evaluate("text => ask(JSON.parse(text))", json.dumps(request))


def requested(page):
    """A list that fills with the addresses that the page and its workers ask for."""
    seen = []

    def note(request):
        if not request.url.startswith(("data:", "blob:")):
            seen.append(request.url)

    page.context.on("request", note)
    return seen


def test_the_download_is_at_most_14_mb(folder):
    assert sum(len(gzip.compress(path.read_bytes(), 1)) for path in folder.glob("book/**/*.js")) <= 14e6


@pytest.mark.parametrize("scheme", weekly_except("http", ["file", "http"]))
def test_a_first_check_in_chromium(page, addresses, scheme):
    seen = requested(page)
    base = addresses[scheme] + "/book/"
    page.goto(base + "index.html")
    assert seen == [base + "index.html", base + "checker/runtime.js"]
    assert ask(page, STEP) == natively(STEP)
    assert len(seen) == len(set(seen)) and all(address.startswith(base) for address in seen)
    fractions = [fraction for fraction, _ in page.evaluate("progress")]
    assert fractions == sorted(fractions) and (fractions[0], fractions[-1]) == (0, 1)
    assert len(set(fractions)) > 20


@pytest.mark.weekly  # test_firefox.py uses the runtime on every commit
@pytest.mark.parametrize("scheme", ["file", "http"])
def test_a_first_check_in_firefox(firefox_tab, addresses, scheme):
    firefox_tab.goto(addresses[scheme] + "/book/index.html")
    assert firefox_tab.evaluate(f"ask({json.dumps(STEP)})") == natively(STEP)


def test_requests_take_turns_and_one_that_waits_can_be_withdrawn(probe):
    replies = probe.evaluate(
        """() => {
            const second = new AbortController();
            const replies = [
                ask({code: "done = [1]; result = done"}),
                ask({code: "done.append(2)"}, second.signal),
                ask({code: "done.append(3)"}, AbortSignal.abort()),
                ask({code: "result = [*done, 4]"}),
            ];
            second.abort();
            return Promise.all(replies);
        }"""
    )
    assert replies == [[1], STOPPED, STOPPED, [1, 4]]


@pytest.mark.parametrize("ending", ["abort", "time limit"])
def test_a_check_that_hangs_is_ended_and_the_next_needs_no_download(probe, ending):
    probe.clock.install()
    with probe.expect_console_message(lambda message: message.text == "hanging", timeout=120_000):
        probe.evaluate("r => { window.hung = ask(r, (window.control = new AbortController()).signal) }", HANG)
    seen = requested(probe)
    [worker] = probe.workers
    with worker.expect_event("close"):
        if ending == "abort":
            probe.evaluate("control.abort()")  # so the page is not frozen
            assert probe.evaluate("hung") == STOPPED
        else:
            probe.clock.fast_forward(121_000)
            assert probe.evaluate("hung") == ["page.runtime-timeout", {"seconds": 120}]
    assert ask(probe, CHECK) == "proved"
    assert seen == []


@pytest.mark.parametrize("fault", [lambda route: route.abort(), lambda route: route.fulfill(body="")])
def test_a_failed_download_says_so_and_can_be_tried_again(probe, fault):
    probe.route("**/pieces/*", fault, times=1)
    assert ask(probe, CHECK) == ["page.runtime-download-failed", {}]
    assert ask(probe, CHECK) == "proved"


def test_a_download_that_stalls_can_be_stopped_and_tried_again(probe):
    held = []
    probe.route("**/pieces/*", lambda route: held.append(route), times=1)
    probe.evaluate("r => { window.first = ask(r, (window.control = new AbortController()).signal) }", CHECK)
    probe.wait_for_function("progress.length > 10")
    probe.evaluate("control.abort()")
    assert probe.evaluate("first") == STOPPED
    assert ask(probe, CHECK) == "proved"
    held[0].abort()


def test_a_crash_is_reported_and_the_next_worker_checks_and_has_the_messages(probe):
    crash = ["page.runtime-crashed", {"error": "ZeroDivisionError: division by zero"}]
    assert ask(probe, {"code": "1 / 0"}) == crash
    assert ask(probe, CHECK) == "proved"
    assert ask(probe, {"code": "result = str(Message('page.check'))"}) == "Check"


def test_a_worker_that_has_lived_an_hour_still_checks_and_keeps_its_time_limit(probe):
    later = "for (const c of [performance, Date]) { const now = c.now.bind(c); c.now = () => now() + 3.6e6 }"
    code = f"before = time.monotonic(); js.eval({later!r}); result = time.monotonic() - before"
    assert ask(probe, {"code": code}) >= 3600
    assert ask(probe, CHECK) == "proved"
    assert ask(probe, {"code": "result = clock.Budget().run(sys.gettrace) is None"})
    _, fields = ask(probe, {"code": "clock.Budget().run(endless, share=0.001)"})
    assert "limit of 30 seconds" in fields["error"]


@pytest.mark.weekly
@pytest.mark.usefixtures("site_with_checker")
def test_every_step_of_the_book_gets_the_same_verdict(page, addresses):
    """The page and this process replay the site's recipes side by side. The site must show those verdicts."""
    derivations = recipes()["derivations"]
    requests = {label: {"op": "replay", "recipe": each["recipe"]} for label, each in derivations.items()}
    page.goto(addresses["file"] + "/book/index.html")
    start = "text => { window.replies = JSON.parse(text).map(request => ask(request)) }"
    page.evaluate(start, json.dumps(list(requests.values())))
    native = {label: natively(request) for label, request in requests.items()}
    assert dict(zip(requests, page.evaluate("Promise.all(replies)"), strict=True)) == native
    assert sum(len(reply["verdicts"]) for reply in native.values()) > 300

    for name in PAGES:
        for button in parsed(name).find_all(attrs={"data-try": True}):
            shown = button.find_parent(class_="derivation").find(class_="derivation-mark").text
            assert all(verdict in shown for verdict in native[button["data-try"]]["verdicts"]), shown
