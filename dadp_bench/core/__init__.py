"""The benchmark's types, and the registry of tasks and suites. Nothing here loads a simulator."""
