# Runs a tier with a job for each cell, and merges the results.
name: Tier
on:
  workflow_call:
    inputs:
      tier:
        type: string
        required: true
      gate:
        description: An emitter that must pass the gate.
        type: string
        default: ""
      reuse:
        description: Reuse results whose inputs have not changed.
        type: boolean
        default: false
permissions:
  contents: read
env:
  TIER: ${{ inputs.tier }}
jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      cells: ${{ steps.cells.outputs.cells }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - id: cells
        shell: bash
        run: |
          cells=$(urnproof cells --tier "$TIER" --json | jq --compact-output 'map(.name)')
          echo "cells=$cells" >> "$GITHUB_OUTPUT"

  cell:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        cell: ${{ fromJSON(needs.plan.outputs.cells) }}
    env:
      CELL: ${{ matrix.cell }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      # An environment installs in seconds, and all of them together would not fit the cache.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/urnproof/templates
            ~/.cache/urnproof/catalogs
          key: built-${{ matrix.cell }}-${{ hashFiles(format('fixtures/locks/{0}.txt', matrix.cell), 'fixtures/locks/tools.txt', 'fixtures/services/**') }}
      - if: inputs.reuse
        uses: actions/cache@v4
        with:
          path: reports
          key: results-${{ inputs.tier }}-${{ matrix.cell }}-${{ github.sha }}
          restore-keys: results-${{ inputs.tier }}-${{ matrix.cell }}-
      # With no results restored, --changed runs everything.
      - run: urnproof run --tier "$TIER" --cell "$CELL" --changed --no-report
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ inputs.tier }}-${{ matrix.cell }}
          path: reports
          retention-days: 14
          overwrite: true

  merge:
    needs: cell
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    env:
      GATE: ${{ inputs.gate }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v4
        with:
          pattern: results-${{ inputs.tier }}-*
          path: shards
      - uses: actions/cache/restore@v4
        with:
          path: earlier
          key: merged-${{ inputs.tier }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: merged-${{ inputs.tier }}-
      - name: Report
        run: |
          earlier=()
          if [ -f earlier/results.json ]; then earlier=(--earlier earlier); fi
          urnproof report shards "${earlier[@]}" --html report/report.html --markdown report/summary.md \
            --junit report/junit.xml --merged earlier/results.json || code=$?
          cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
          exit "${code:-0}"
      - name: Gate
        if: ${{ !cancelled() && inputs.gate != '' }}
        run: urnproof gate shards --emitter "$GATE" --tier "$TIER"
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: earlier
          key: merged-${{ inputs.tier }}-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ inputs.tier }}
          path: report
          overwrite: true
