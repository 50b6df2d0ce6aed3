"""Pure functions that compare two snapshots and explain the difference."""
