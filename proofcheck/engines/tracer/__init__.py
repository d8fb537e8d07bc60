"""Reads a construction on symbols, and gives guarded cases that hold for all parameters."""
