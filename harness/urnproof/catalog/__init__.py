"""A user's own catalog: what it holds, where it is split, and the files that mend that."""
