"""The engine that lists every true state, member and secret."""
