name: Install dadp-bench
description: The default install of the checkout, which re-runs entries without torch.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version-file: .python-version
    - run: pip install uv && uv pip install --system .
      shell: bash
