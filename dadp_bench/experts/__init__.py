"""One specialist policy for each scored domain: training, shipped weights and measurements."""
