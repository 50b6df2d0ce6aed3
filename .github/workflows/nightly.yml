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
