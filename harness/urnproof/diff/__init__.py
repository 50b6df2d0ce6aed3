"""Pure functions that compare two snapshots and name the causes of their differences."""
