name: urnproof
description: Holds your DataHub plugin for Airflow or Dagster to the official plugins' URNs.
inputs:
  emitter:
    description: Your plugin, as a folder, a wheel or one exact version.
    default: .
  cells:
    description: Globs, with spaces between them, for the cells whose emitter it replaces.
    required: true
  tier:
    description: The tier of cases.
    default: quick
  suite:
    description: A folder with a matrix.yaml of your own. By default, the reference suite.
    default: ""
  out:
    description: The folder for the results and for report.html.
    default: urnproof-reports
runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@v6
    - shell: bash
      env:
        SOURCE: ${{ github.action_path }}
      run: '"$SOURCE/scripts/install.sh"'
    - shell: bash
      env:
        EMITTER: ${{ inputs.emitter }}
        CELLS: ${{ inputs.cells }}
        TIER: ${{ inputs.tier }}
        SUITE: ${{ inputs.suite }}
        OUT: ${{ inputs.out }}
      run: |
        set -f
        suite=(${SUITE:+--suite "$SUITE"})
        chosen=("${suite[@]}" --emitter "$EMITTER" --tier "$TIER")
        for glob in $CELLS; do chosen+=(--cell "$glob"); done
        # The gate decides, after the report has been written.
        urnproof run "${chosen[@]}" --out "$OUT" || true
        urnproof report "$OUT" "${suite[@]}" --html "$OUT/report.html" --markdown "$OUT/summary.md" > /dev/null || true
        cat "$OUT/summary.md" >> "$GITHUB_STEP_SUMMARY"
        urnproof gate "$OUT" "${chosen[@]}"
