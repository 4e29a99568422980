"""Turning results into text, JSON, CSV, Markdown, HTML and plots."""
