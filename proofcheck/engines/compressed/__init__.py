"""The engine that goes level by level over memories, and never lists a word."""
