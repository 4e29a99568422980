"""Counting deals: every event is a polynomial in the counts of the shoe."""
