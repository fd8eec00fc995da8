"""Find, open and level panoramas."""
