"""A suite on disk (matrix, cases, locks, goldens, divergences): files in, frozen records out."""
