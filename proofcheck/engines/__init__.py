"""Independent ways to compute a family's quantities. No engine imports another."""
