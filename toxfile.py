"""Makes each cell of matrix.yaml a tox environment. It holds the cell, and the harness stays outside."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tox.config.loader.memory import MemoryLoader
from tox.config.sets import ConfigSet
from tox.config.types import Command, EnvList
from tox.plugin import impl
from tox.session.state import State
from tox.tox_env.python.pip.req_file import PythonDeps

if TYPE_CHECKING:
    from urnproof.suite.matrix import Matrix

ROOT = Path(__file__).parent
# tox hides the environment from installers and commands. Cells get none of these; uv needs them.
PASSED = ["UV_*", "SSL_CERT_*", "*_PROXY", "*_proxy", "HOME", "XDG_CACHE_HOME", "URNPROOF_*"]


def _matrix() -> "Matrix | None":
    """None in a tox that has yet to install `requires`. It then starts again with them."""
    try:
        from urnproof.errors import InputError
        from urnproof.suite import matrix
    except ImportError:
        return None
    try:
        return matrix.load(ROOT / "matrix.yaml")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(error.exit_code) from None


@impl
def tox_extend_envs() -> list[str]:
    return list(matrix.cells) if (matrix := _matrix()) else []


@impl
def tox_add_core_config(core_conf: ConfigSet, state: State) -> None:
    matrix = _matrix()
    # A tox from outside the project's virtualenv installs the harness from this checkout.
    harness = [] if matrix else [f"urnproof @ {ROOT.as_uri()}"]
    core_conf.loaders.insert(0, MemoryLoader(requires=["tox-uv>=1.28", *harness]))
    if matrix is None:
        return
    quick = [name for name in matrix.cells if "quick" in matrix.tiers_of(name)]
    core_conf.loaders.insert(0, MemoryLoader(env_list=EnvList(quick)))
    # A tier also chooses cases and a mode, so a cell that is picked by one label runs as that tier says.
    asked = state.conf.options
    labels = getattr(asked, "labels", None) or ([] if getattr(asked, "env", None) else ["quick"])
    for name, cell in matrix.cells.items():
        tiers = [tier for tier in matrix.tiers_of(name) if tier in labels]
        python = Path(core_conf["work_dir"], name, "bin", "python")
        run = ["run", "--cell", name, "--out", f"reports/{name}"]
        # An unlocked cell has nothing for tox to install, so the harness resolves it.
        run += [] if cell.spec.latest else ["--python", str(python)]
        deps = "" if cell.spec.latest else f"--no-deps\n-r {cell.lock.relative_to(ROOT)}"
        run += ["--tier", *tiers] if len(tiers) == 1 else []
        state.conf.memory_seed_loaders[name].append(
            MemoryLoader(
                description=f"{cell.requirement or 'no emitter'} on {cell.spec.packages[0]}",
                base_python=[f"python{cell.spec.python}"],
                labels=matrix.tiers_of(name),
                deps=PythonDeps(deps, root=ROOT),
                pass_env=PASSED,
                set_env={"UV_COMPILE_BYTECODE": "1", "PYTHONPATH": str(ROOT / "harness")},
                allowlist_externals=[sys.executable],
                commands=[
                    Command([sys.executable, "-m", "urnproof", *run, *(state.conf.pos_args(ROOT) or ())])
                ],
            )
        )
