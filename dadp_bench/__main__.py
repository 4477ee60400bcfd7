"""`python -m dadp_bench` is `dadp-bench`."""

from dadp_bench.cli.main import run

if __name__ == "__main__":
    run()
