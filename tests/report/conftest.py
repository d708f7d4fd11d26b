import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    """Chromium. The scope is the module, because Playwright's event loop breaks other tests."""
    names = ("chromium", "google-chrome", "chromium-browser")
    executable = next(filter(None, map(shutil.which, names)), None)
    if not executable:
        end_test = pytest.fail if os.environ.get("CI") else pytest.skip
        end_test(f"The page tests need Chromium, but none of {names} is on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="module")
def browser_page(browser):
    return browser.new_context(offline=True).new_page()


@pytest.fixture
def open_page(browser_page, tmp_path):
    """A function that loads HTML from disk. Any other request or console message fails the test."""
    page_path = tmp_path / "page.html"
    request_urls, console_messages = [], []
    listeners = {
        "request": lambda request: request_urls.append(request.url),
        "console": lambda message: console_messages.append(message.text),
    }
    for event, listener in listeners.items():
        browser_page.on(event, listener)

    def load_html(html, width=1100, **media):
        page_path.write_text(html, encoding="utf-8")
        browser_page.set_viewport_size({"width": width, "height": 800})
        browser_page.emulate_media(**{"media": "screen", "color_scheme": "light"} | media)
        browser_page.goto(page_path.as_uri())
        return browser_page

    yield load_html
    for event, listener in listeners.items():
        browser_page.remove_listener(event, listener)
    assert {url for url in request_urls if not url.startswith("data:")} <= {page_path.as_uri()}
    assert not console_messages
