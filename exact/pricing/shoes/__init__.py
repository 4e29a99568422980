"""Files of shoes, one a row, and their odds."""
