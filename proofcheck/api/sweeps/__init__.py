"""Sweeps: many runs, on any executor, that survive an interruption."""
