"""The tasks, their frozen domains, and the single and vector environments."""
