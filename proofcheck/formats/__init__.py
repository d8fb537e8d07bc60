"""Reading and writing the models that people already have."""
