"""A result as arrays of scores, and the statistics that tables and comparisons share."""
