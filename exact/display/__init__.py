"""Showing a result. This folder knows nothing of baccarat.

A result is a `Shown` (shown.py) that lays itself out as a `Report` (report.py). A format is one
writer of reports, with a row in `FORMATS` (files.py) and a case in `_texts` (shown.py).
"""
