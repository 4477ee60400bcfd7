"""How an agent is run and scored, and the result file that records it."""
