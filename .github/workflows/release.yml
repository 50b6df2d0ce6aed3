name: Release
on:
  push:
    tags: ["v*"]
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
  wheels:
    needs: [nightly, real]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: uv build --quiet --wheel --out-dir dist . && uv build --quiet --wheel --out-dir dist emitters
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist
