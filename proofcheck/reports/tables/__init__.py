"""The tables of any report. They know no construction by name."""
