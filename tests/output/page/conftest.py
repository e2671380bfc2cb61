"""A real browser, in which a page must raise no error or dialog, and fetch nothing."""

import shutil

import pytest

DESKTOP = {"viewport": {"width": 1280, "height": 900}}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser):
    """One tab serves a whole module, as a new one costs more than most tests."""
    return browser.new_page(**DESKTOP, has_touch=True)


@pytest.fixture
def visit(tab):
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
        own.append((folder / "index.html").resolve().as_uri())
        tab.goto(own[-1] + address)
        return tab

    tab.set_default_timeout(20_000)
    tab.set_viewport_size(DESKTOP["viewport"])
    yield opened
    tab.evaluate("localStorage.clear()")
    tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []
