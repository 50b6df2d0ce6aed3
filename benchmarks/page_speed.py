"""How long pages take to open in Chromium, and to follow each letter that is typed into Find.

python benchmarks/page_speed.py PAGE...
"""

import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

ROUNDS = 3
# It ends when the browser has laid out and painted what the letter changed.
TYPED = """async (text) => {
    const started = performance.now(), input = document.getElementById("find");
    input.value = text;
    input.dispatchEvent(new Event("input"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - started;
}"""
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
TEXTS = ["r", "ra", "raw", "raw/", "raw/1", ""]


def main() -> None:
    print("| Page | Size | Opens in | Slowest letter |\n" + "| --- " * 4 + "|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for path in map(Path, sys.argv[1:]):
            openings, letters = [], []
            for _ in range(ROUNDS):
                page, started = browser.new_page(), time.perf_counter()
                page.goto(path.absolute().as_uri())
                page.evaluate(PAINTED)
                openings.append(time.perf_counter() - started)
                letters.append(max(page.evaluate(TYPED, text) for text in TEXTS))
                page.close()
            size = path.stat().st_size / 1e6
            print(f"| {path.name} | {size:.1f} MB | {min(openings):.2f} s | {min(letters):.0f} ms |")


if __name__ == "__main__":
    main()
