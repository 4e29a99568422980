"""Any file, frame or iterable as chunks of columns. Nothing here knows a card.

`tables` opens a source and reads the columns under a header. `part` is one table of a file, with
the values in its cells, and `contents` has a file's bytes and their decoding. The formats are in
`text` (CSV and JSON), `stores` (xlsx and SQLite) and `frames` (Parquet and Python's objects).
"""
