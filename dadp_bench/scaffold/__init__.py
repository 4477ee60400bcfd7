"""`new`: a task's folder, from a robot's file or a Gymnasium id."""
