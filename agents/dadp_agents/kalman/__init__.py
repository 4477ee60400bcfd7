"""Learned codes for bodies, and a Kalman filter that finds the code of a new one."""
