"""A file of any format as rows of text cells. Nothing here knows a card."""
