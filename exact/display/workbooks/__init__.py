"""Reports as xlsx workbooks. Numbers are numbers in any locale, and text stays text."""
