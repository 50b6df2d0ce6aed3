"""Each form of SQL that the parser knows, and each at which it gives up, from the files in syntax/.

A line is `SQL => what it reads > what it writes`, and then `! the reason` if that may not be all. It holds on
each platform in the last `[heading]`. `<<A|B>>` stands for each of A and B, and `\\N` for a line break.
"""

import itertools
import re
from pathlib import Path

import pytest
from test_sql_moves import brief

from urnproof_emitters.sql import parse


def spelled_out(pattern):
    parts = re.split(r"<<(.*?)>>", pattern.replace("\\N", "\n"))
    choices = [part.split("|") if place % 2 else [part] for place, part in enumerate(parts)]
    return map("".join, itertools.product(*choices))


def cases():
    for path in sorted(Path(__file__).with_name("syntax").glob("*.txt")):
        for block in re.split(r"(?m)^\[", path.read_text())[1:]:
            heading, *lines = filter(None, block.splitlines())
            for platform, line in itertools.product(heading.rstrip("]").split(), lines):
                yield platform, *line.rsplit(" => ", 1)


@pytest.mark.parametrize(("platform", "pattern", "expected"), list(cases()))
def test_its_tables_and_why_they_may_not_be_all(platform, pattern, expected):
    for sql in spelled_out(pattern):
        parsed = parse(sql, platform)
        reason = re.sub(r"^statement \d+:", " !", parsed.incomplete or "")
        assert brief(parsed) + reason == expected, sql
