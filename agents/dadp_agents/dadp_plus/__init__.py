"""DADP, changed wherever that scores better on `Val`."""
