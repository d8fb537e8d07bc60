"""Learning algorithms, and the query models that they go through."""
