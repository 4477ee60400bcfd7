name: leaderboard

on:
  # This event runs the target branch's copy of this file, so a pull request cannot edit its own
  # check. The pull request's files are only ever read as data.
  pull_request_target:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    if: github.event_name == 'pull_request_target'
    runs-on: ubuntu-latest
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Take the entries, if nothing else changes
        id: entries
        env:
          PROPOSED: ${{ github.event.pull_request.head.sha }}
        run: |
          git fetch origin "$PROPOSED"
          .github/take-entries.sh "$PROPOSED" >> "$GITHUB_OUTPUT"
      - if: steps.entries.outputs.changed
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: steps.entries.outputs.changed
        run: |
          pip install uv && uv pip install --system --torch-backend cpu .
          dadp-bench leaderboard verify
          dadp-bench leaderboard rerun --new

  record:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 360
    concurrency: records
    steps:
      - uses: actions/checkout@v6
        with:
          ref: main
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install uv && uv pip install --system --torch-backend cpu .
      # A refusal is recorded and shown, and does not hold back the site.
      - run: dadp-bench leaderboard rerun --new
        continue-on-error: true
      - run: dadp-bench leaderboard build --out site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - uses: actions/upload-artifact@v6
        with:
          name: reruns
          path: leaderboard/reruns

  # Apart from the jobs above, so that no policy file is opened where a token can write.
  publish:
    needs: record
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          ref: main
      - uses: actions/download-artifact@v7
        with:
          name: reruns
          path: leaderboard/reruns
      - run: |
          git add leaderboard/reruns
          git diff --cached --quiet && exit
          git -c user.name="github-actions[bot]" -c user.email="github-actions[bot]@users.noreply.github.com" \
            commit -m "Record re-runs"
          git push
      - id: deployment
        uses: actions/deploy-pages@v5
