"""Checks that every page must pass."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
DEVICES = [device | {"color_scheme": scheme} for device in ({}, PHONE) for scheme in ("light", "dark")]
# What reaches past the screen's edge, outside the parts that scroll on their own.
_OVERHANG = """() => [...document.querySelectorAll("main *:not(.scroll *)")]
    .filter((element) => element.checkVisibility())
    .filter((element) => element.getBoundingClientRect().right > innerWidth + 1)
    .map((element) => element.outerHTML.slice(0, 80))"""
_SMALLEST_TARGET = """() => Math.min(...[...document.querySelectorAll("button, select, summary, #find")]
    .filter((element) => element.checkVisibility())
    .map((element) => element.getBoundingClientRect()).flatMap((box) => [box.width, box.height]))"""


def assert_usable(page):
    assert page.evaluate(_OVERHANG) == []
    assert page.evaluate(_SMALLEST_TARGET) >= (43.5 if page.viewport_size["width"] < 640 else 24)
    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == []


def copied(page, button):
    button.press("Enter")
    page.get_by_role("button", name="Copied").wait_for()
    return page.evaluate("navigator.clipboard.readText()")
