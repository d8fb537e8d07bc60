"""The only layer that imports z3, cvc5 or sympy, so that their pitfalls are handled once."""
