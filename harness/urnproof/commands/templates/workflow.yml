name: urnproof
on: [pull_request]
permissions:
  contents: read
jobs:
  urns:
    runs-on: ubuntu-latest
    env:
      # Set this repository variable to where you install urnproof from: a wheel's path or a git+https URL.
      URNPROOF: ${{ vars.URNPROOF }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "${URNPROOF:?Set the repository variable URNPROOF}"
      - run: urnproof run
      - if: ${{ !cancelled() }}
        run: urnproof report reports --markdown reports/summary.md --html reports/report.html || true
      - if: ${{ !cancelled() }}
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: urnproof
          path: reports/report.html
