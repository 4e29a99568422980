"""Regenerating published tables, and checking them against print.

- `tables`: the public functions.
- `results`: printed figures and their verdicts, and the results with their reports.
- `table_file` reads a table file and computes it; `figures` has what a cell can ask for.
- `copied` reads a return table as it was copied off a page; `matching` checks it against a bet.
- `data/` holds the published tables.
"""
