"""Published tables as data files: what to compute, and what was printed."""
