"""`results.json`: its format, merging, the digests of a result's inputs, and the release gate's rule."""
