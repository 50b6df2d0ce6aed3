#!/usr/bin/env bash
# For GitHub Actions: installs this checkout at the locked versions, so that all jobs have the same harness.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
uv venv --quiet --no-project --python 3.11 "$RUNNER_TEMP/urnproof"
cd "$source"
uv pip install --quiet --python "$RUNNER_TEMP/urnproof" --constraints dev-requirements.txt .
mkdir -p "$RUNNER_TEMP/urnproof-bin"
ln -sf "$RUNNER_TEMP/urnproof/bin/urnproof" "$RUNNER_TEMP/urnproof-bin/"
echo "$RUNNER_TEMP/urnproof-bin" >> "$GITHUB_PATH"
