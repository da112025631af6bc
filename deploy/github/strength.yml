# Copy this to .github/workflows/, and pull-request.yaml to the top of the repository.
name: Strength

# Not pull_request_target: this builds and runs the pull request's code, which must get no secrets.
on: pull_request

permissions:
  contents: read

concurrency:
  group: strength-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    steps:
      # HEAD becomes the pull request merged into its base, and HEAD^1 is that base.
      - uses: actions/checkout@v5
        with:
          # Without submodules, 2 is enough. With them, the base may need an older commit of each.
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false

      - name: Fetch submodules that only the base has
        run: |
          git checkout --quiet HEAD^1
          git submodule update --init --recursive
          git checkout --quiet --force -

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false

      - name: Install Outflank
        run: go install github.com/outflank-reversi/outflank@latest

      # A second attempt goes on from the games of the first.
      - uses: actions/cache/restore@v4
        id: games
        with:
          path: ${{ runner.temp }}/outflank-data
          key: outflank-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: outflank-${{ github.run_id }}-

      - name: Play against the base
        # Shorter than the job's, so that the games are still saved.
        timeout-minutes: 60
        # Keep expressions out of scripts: a title or a branch's name would be run as code.
        run: |
          exec outflank run pull-request.yaml --expect h1 --http off \
            --data "$RUNNER_TEMP/outflank-data" --cache "$RUNNER_TEMP/outflank-cache" \
            --summary "$GITHUB_STEP_SUMMARY" --report "$RUNNER_TEMP/report.html"

      - uses: actions/cache/save@v4
        if: always()
        with:
          path: ${{ runner.temp }}/outflank-data
          key: ${{ steps.games.outputs.cache-primary-key }}

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report-${{ github.run_attempt }}
          path: ${{ runner.temp }}/report.html
          if-no-files-found: ignore
