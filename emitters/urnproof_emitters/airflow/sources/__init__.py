"""Where the listener learns an operator's lineage: its facets, its SQL, or the arguments of a transfer."""
