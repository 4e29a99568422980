"""Flat betting over many independent coups."""
