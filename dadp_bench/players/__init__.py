"""From whatever a user calls an agent to an agent for each task and training seed."""
