"""A package that does nothing."""
