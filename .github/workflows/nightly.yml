name: Nightly
on:
  schedule:
    - cron: 17 2 * * *
  workflow_dispatch:
permissions:
  contents: read
jobs:
  nightly:
    uses: ./.github/workflows/tier.yml
    with:
      tier: nightly
      gate: urnproof
  real:
    uses: ./.github/workflows/tier.yml
    with:
      tier: real
      gate: urnproof
  releases:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - shell: bash
        run: urnproof update | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
  quickstart:
    runs-on: ubuntu-latest
    env:
      DATAHUB_TELEMETRY_ENABLED: "false"
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: uvx --from acryl-datahub datahub docker quickstart
      - run: urnproof run --tier quick --gms http://localhost:8080 --allow-writes
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: quickstart
          path: reports
