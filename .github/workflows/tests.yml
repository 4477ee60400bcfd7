name: tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      MUJOCO_GL: egl
      OMP_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libgl1-mesa-dri libopengl0 xvfb
      - run: pip install uv && uv pip install --system --torch-backend cpu ".[dev]"
      - run: ruff check . && ruff format --check . && mypy && lint-imports
      - run: pytest -m "slow or not slow" --numprocesses=auto --dist=loadfile
