import contextlib
import os

import docker
import pytest

import engine
from cells import AIRFLOW, DAGSTER, environment, run, variant
from helpers import command, dataset, wait_for

CASES = ["--case", "airflow/inlets-outlets", "--case", "amazon/athena", "--case", "dagster/assets"]


@pytest.fixture(scope="module")
def address():
    with engine.running() as found:
        yield found


@pytest.fixture(scope="module")
def in_docker(address):
    image = engine.import_python(address, environment(AIRFLOW).python, "urnproof-test-python")
    return ["--runner", "docker", "--image", image], os.environ | {"DOCKER_HOST": address}


def snapshots(suite, results):
    return {key: (suite / result["snapshot"]).read_bytes() for key, result in results.items()}


def containers(address):
    with contextlib.closing(docker.DockerClient(address)) as client:
        return client.api.containers(all=True, filters={"label": "urnproof"})


@pytest.mark.cells
def test_a_container_gives_the_same_snapshots(suite, in_docker, address):
    cells = ["--cell", AIRFLOW, "--cell", DAGSTER, *CASES]
    outside = snapshots(suite, run(suite, *cells)[1])
    finished, results = run(suite, *cells, *in_docker[0], env=in_docker[1])
    assert finished.returncode == 0, finished.stdout
    assert (len(outside), snapshots(suite, results)) == (3, outside)
    wait_for(lambda: not containers(address))


@pytest.mark.cells
def test_a_container_sees_no_other_port_or_file_and_a_hang_ends(
    suite, in_docker, address, mock_gms, tmp_path
):
    (private := tmp_path / "private").write_text("of this machine")
    probe = f"""
import _socket, os
assert not os.path.exists({str(private)!r}) and os.path.exists("/.dockerenv")
assert [name for _, name in _socket.if_nameindex() if not name.startswith(("tunl", "sit", "ip6"))] == ["lo"]
assert _socket.socket().connect_ex(("127.0.0.1", {mock_gms.port}))
"""
    variant(suite, "airflow/inlets-outlets", "probe", code=probe)
    variant(suite, "airflow/inlets-outlets", "hang", code="import time; time.sleep(600)", deadline=3)
    results = run(suite, "--cell", AIRFLOW, "--case", "trial/*", *in_docker[0], env=in_docker[1])[1]
    assert "does not import" not in results["trial/probe"].get("reason", "")
    assert "snapshot" in results["trial/probe"]
    assert "it hung" in results["trial/hang"]["reason"]
    assert mock_gms.requests == []
    wait_for(lambda: not containers(address))


@pytest.mark.cells
def test_an_image_with_its_own_airflow_gets_the_emitter_and_cannot_pass_the_gate(suite, address):
    python = environment("airflow2.11-ol2.11-none").python
    packages = next(python.parent.parent.glob("lib/*/site-packages"))
    own = [
        "--runner",
        "docker",
        "--image",
        engine.import_python(address, python, "urnproof-test-airflow", packages),
    ]
    cells = ["--cell", "airflow2.11-ol2.11-urnproof", "--cell", "airflow2.11-ol2.11-lite"]
    finished, _ = run(suite, *cells, *CASES[:2], *own, env=os.environ | {"DOCKER_HOST": address})
    assert finished.returncode == 0, finished.stdout
    assert (
        "1 result stale: it ran with another lock"
        in command("gate", "reports", "--emitter", "urnproof", cwd=suite).stdout
    )


@pytest.mark.cells
def test_an_image_is_a_side_of_a_comparison(address, tmp_path):
    python = environment(DAGSTER).python
    packages = next(python.parent.parent.glob("lib/*/site-packages"))
    image = engine.import_python(address, python, "urnproof-test-dagster", packages)
    (source := tmp_path / "project/definitions.py").parent.mkdir()
    source.write_text(
        "import os\nfrom dagster import *\n"
        f"name = 'outside' if os.path.exists({__file__!r}) else 'inside'\n"
        "defs = Definitions([asset(key=['prod', 'hive', 'db', name])(lambda: 1)])"
    )
    sides = ["--before", f"image:{image}", "--after", DAGSTER]
    finished = command("compare", "project", *sides, cwd=tmp_path, env=os.environ | {"DOCKER_HOST": address})
    assert finished.returncode == 1, finished.stdout
    assert all(dataset(f"db.{name}", "hive") in finished.stdout for name in ("inside", "outside"))


def test_without_an_engine_it_says_so(suite, tmp_path):
    finished = command(
        "run", "--runner", "docker", cwd=suite, env=os.environ | {"DOCKER_HOST": f"unix://{tmp_path}/none"}
    )
    assert (finished.returncode, "no Docker engine answers" in finished.stdout) == (3, True)
