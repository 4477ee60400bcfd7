# docs/leaderboard.md has the set-up. The logic is in `dadp-bench leaderboard workflow`.
name: leaderboard

on:
  # A pull request gets a read-only token. Its verdict is advice, and nothing of it is recorded.
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

# A later run plans all that an earlier one left undone, so none is lost while it waits.
concurrency:
  group: leaderboard-${{ github.event.pull_request.number || 'main' }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  # The code is always the target branch's. A pull request's files are taken as data.
  BASE: ${{ github.event.pull_request.base.sha || github.sha }}
  PROPOSED: ${{ github.event.pull_request.head.sha }}

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    outputs:
      jobs: ${{ steps.plan.outputs.jobs }}
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ env.BASE }}
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/install
      - id: plan
        run: |
          jobs=$(dadp-bench leaderboard workflow plan ${PROPOSED:+--proposed "$PROPOSED"})
          echo "jobs=$jobs" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v6
        with:
          name: plan
          path: plan.json
          overwrite: true

  # One job for each task and training seed. Only here is a policy file opened.
  play:
    needs: plan
    if: needs.plan.outputs.jobs != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.jobs) }}
    env:
      JOB: ${{ matrix.job }}
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ env.BASE }}
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/install
      - uses: actions/download-artifact@v7
        with:
          name: plan
      - run: dadp-bench leaderboard workflow play "$JOB" ${PROPOSED:+--proposed "$PROPOSED"}
      - uses: actions/upload-artifact@v6
        with:
          name: part-${{ matrix.job }}
          path: parts
          overwrite: true

  judge:
    needs: [plan, play]
    # It runs even if the plan failed, and then fails too: a skipped check would count as passed.
    if: ${{ !cancelled() && github.event_name == 'pull_request' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ env.BASE }}
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/install
      - uses: actions/download-artifact@v7
        with:
          name: plan
      - if: needs.plan.outputs.jobs != '[]'
        uses: actions/download-artifact@v7
        with:
          pattern: part-*
          path: parts
          merge-multiple: true
      - run: dadp-bench leaderboard workflow judge --proposed "$PROPOSED"

  publish:
    needs: [plan, play]
    if: ${{ !cancelled() && needs.plan.result == 'success' && github.event_name != 'pull_request' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/install
      - uses: actions/download-artifact@v7
        with:
          name: plan
      - if: needs.plan.outputs.jobs != '[]'
        uses: actions/download-artifact@v7
        with:
          pattern: part-*
          path: parts
          merge-multiple: true
      - run: dadp-bench leaderboard workflow publish
      - run: uv pip install --system --torch-backend cpu ".[site]"
      - run: sphinx-build docs site -D repository="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v5
