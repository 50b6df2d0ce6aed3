"""A small change to one stack's golden is stored as a small file."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import command, dataset, job, lineage, status, stored
from urnproof.suite.goldens import Goldens

CASE, STACKS = "some/case", ("old", "middle", "new")


def snapshot(*renamed):
    tables = [dataset(f"t{number}{'_x' * (number in renamed)}") for number in range(30)]
    return stored(*map(status, tables), lineage(job("load"), tables[:3]))


def files(store):
    return sorted(path.name.partition(".")[2] for path in (store.root / CASE).glob("[0-9a-f]*.json"))


def filled(folder):
    store = Goldens(folder)
    for stack in STACKS:
        store.put(CASE, stack, snapshot().to_json(), {})
    return store


@pytest.fixture
def store(tmp_path):
    return filled(tmp_path)


def test_one_stack_gets_a_few_lines_and_the_last_one_a_whole_file(store):
    changed = snapshot(1, 20)
    store.put(CASE, "new", changed.to_json(), {})
    golden = store.find(CASE, "new")
    assert len(golden.path.read_text().splitlines()) < 10
    assert (golden.text().encode(), golden.holds(changed)) == (changed.to_json(), True)
    assert command("diff", store.find(CASE, "old").path, golden.path).returncode == 1
    for stack in STACKS[:2]:
        store.put(CASE, stack, changed.to_json(), {})
    assert files(store) == ["json"]
    assert store.find(CASE, "new").path.read_bytes() == changed.to_json()
    assert json.loads((store.root / CASE / "index.json").read_text())["format"] == 1


@pytest.mark.parametrize("stack", ["old", "new"])
def test_an_edit_of_the_patch_or_of_its_base_shows(store, stack):
    store.put(CASE, "new", snapshot(1).to_json(), {})
    path = store.find(CASE, stack).path
    path.write_text(path.read_text().replace("t1_x", "t1_y").replace("t5,", "t5_y,"))
    assert store.find(CASE, "new").edited


def test_line_ends_and_a_mark_are_no_edit(store):
    store.put(CASE, "new", snapshot(1).to_json(), {})
    for path in (store.root / CASE).iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert store.find(CASE, "new").holds(snapshot(1))


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(STACKS), st.none() | st.sets(st.integers(0, 2))), max_size=8))
def test_after_any_changes_each_stack_has_its_own_snapshot_and_no_file_is_spare(tmp_path_factory, changes):
    store, wanted = filled(tmp_path_factory.mktemp("goldens")), dict.fromkeys(STACKS, snapshot())
    for stack, renamed in changes:
        if renamed is None:
            store.remove(CASE, stack)
            wanted.pop(stack, None)
        else:
            wanted[stack] = snapshot(*renamed)
            store.put(CASE, stack, wanted[stack].to_json(), {})
        assert all(store.find(CASE, name).holds(held) for name, held in wanted.items())
        assert len(files(store)) <= len(wanted) + 1
