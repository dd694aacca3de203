"""A page in real Chromium."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.programs import find_program

# With no graphics card, emulating one costs more than drawing without.
_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]


@contextmanager
def chromium():
    program = find_program("chromium", "chromium-browser", "google-chrome", "chrome")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser:
        yield browser


@contextmanager
def watched_page(browser, may_ask_for, **options):
    """The page, and a list that gathers its errors, its dialogs and the addresses that it should not have asked for."""
    page, troubles = browser.new_page(viewport={"width": 1280, "height": 900}, **options), []
    page.set_default_timeout(60_000)
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: may_ask_for(request.url) or troubles.append(request.url))
    yield page, troubles
    for context in browser.contexts:
        context.close()


def let_in(page, link):
    """Gives the page's browser the cookie of a dashboard's link, and returns the dashboard's address."""
    return page.request.get(link, max_redirects=0).headers["location"].rstrip("/")
