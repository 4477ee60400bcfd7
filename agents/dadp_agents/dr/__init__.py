"""Domain randomisation: the training of `rma`, for a policy with no history."""
