"""The Python environment of a cell: locks, uv, the cache, containers, and a user's own packages."""
