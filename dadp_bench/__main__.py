"""`python -m dadp_bench` is `dadp-bench`."""

import sys

from dadp_bench.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
