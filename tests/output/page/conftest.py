"""A real browser, in which a page must raise no error or dialog, and fetch nothing."""

import shutil
from urllib.parse import quote

import pytest

DESKTOP = {"viewport": {"width": 1280, "height": 900}}
# Chromium's own toolbars are web pages too, and would take a third of the tests' time.
LEAN = [
    "--disable-gpu",
    "--disable-features=InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,"
    "RenderDocument,BackForwardCache,SpareRendererForSitePerProcess",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=LEAN)


@pytest.fixture(scope="module")
def tab(browser):
    """One tab serves a whole module, as a new one costs more than most tests."""
    return browser.new_page(**DESKTOP, has_touch=True)


@pytest.fixture
def at_each(tab):
    """Return what a JavaScript expression gives at each address, with no painting in between."""

    def values(addresses, expression):
        step = f"(address) => {{ location.hash = address; return {expression}; }}"
        return tab.evaluate(f"(addresses) => addresses.map({step})", addresses)

    return values


@pytest.fixture
def visit(tab, request):
    """Open a report's folder at an address, with nothing remembered from earlier tests."""
    trouble, own = [], ["data:", "blob:"]
    listeners = {
        "console": lambda message: message.type == "error" and trouble.append(message.text),
        "pageerror": lambda failure: trouble.append(failure),
        "dialog": lambda dialog: (trouble.append(dialog.message), dialog.dismiss()),
        "request": lambda sent: sent.url.startswith(tuple(own)) or trouble.append(sent.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def opened(folder, address=""):
        url = (folder / "index.html").resolve().as_uri()
        own.append(url)
        # A new query makes the browser load the page afresh, once for each test.
        tab.goto(f"{url}?{quote(request.node.name)}{address}")
        return tab

    tab.set_viewport_size(DESKTOP["viewport"])
    yield opened
    tab.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []
