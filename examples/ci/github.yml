# Copy to .github/workflows/. The tests and the audit are separate jobs, so each is a check of its own.
name: tests
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        shard: [1, 2, 3]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt pytest-split
      - run: pytest --splits 3 --group ${{ matrix.shard }} --junitxml reports/${{ matrix.os }}/${{ matrix.shard }}.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit-${{ matrix.os }}-${{ matrix.shard }}
          path: reports
          if-no-files-found: error

  audit:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      # Set this repository variable to the Git URL of junit-collision-check.
      - run: cargo install --locked --git "$SOURCE" junit-collision-check
        env:
          SOURCE: ${{ vars.JUNIT_COLLISION_CHECK_GIT }}
      - uses: actions/download-artifact@v4
        with:
          pattern: junit-*
          path: reports
          merge-multiple: true
      # Each platform is a population: its shards must not overlap, but both platforms run the same tests.
      - run: junit-collision-check reports/* --scope dir --format github
      - if: ${{ failure() }}
        run: junit-collision-check reports/* --scope dir --format markdown >>"$GITHUB_STEP_SUMMARY" || true
