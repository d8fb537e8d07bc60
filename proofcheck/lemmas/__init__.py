"""Lemmas about all small families, and the search for their counterexamples."""
