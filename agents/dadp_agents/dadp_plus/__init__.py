"""`dadp-plus`: a policy that is told the body, and a filter that infers it from the dynamics."""
