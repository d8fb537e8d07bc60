"""The construction language, and the tables that are read from it."""
