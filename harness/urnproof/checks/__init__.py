"""Pure functions that judge a snapshot: the verdict, truth, invariants and coverage."""
