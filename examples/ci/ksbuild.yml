# Copy to .github/workflows/ksbuild.yml. It builds ksbuild from a copy of its
# source in tools/ksbuild, such as a submodule. That has levels of its own, so
# the `scenes` of ksbuild.yaml must not reach into it.
name: Scenes

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true
          submodules: true
      - uses: actions/setup-go@v6
        with:
          go-version-file: tools/ksbuild/go.mod
          cache-dependency-path: tools/ksbuild/go.sum
      - name: Install ksbuild
        run: go install -C tools/ksbuild ./cmd/ksbuild
      - name: Validate
        run: ksbuild validate --locked --strict --format github

      # The rest is for code scanning. Remove it if the repository has none.
      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() && github.event_name == 'push' }}
        run: ksbuild validate --locked --format sarif > ksbuild.sarif || test -s ksbuild.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        with:
          sarif_file: ksbuild.sarif
          category: ksbuild
