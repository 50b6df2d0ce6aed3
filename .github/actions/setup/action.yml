name: Set up urnproof
description: Installs urnproof from its own checkout, and puts it on the PATH.
runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@v6
      with:
        enable-cache: false
    - shell: bash
      env:
        SOURCE: ${{ github.action_path }}/../../..
      run: '"$SOURCE/scripts/install.sh"'
