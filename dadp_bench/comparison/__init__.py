"""Results side by side, as a paper's tables and figures."""
