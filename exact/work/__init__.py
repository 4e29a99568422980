"""Where work runs: inline, on threads, or on a Dask cluster."""
