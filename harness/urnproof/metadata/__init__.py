"""URNs, aspect schemas and snapshots."""
