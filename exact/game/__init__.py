"""Cards, shoes, the drawing rules and the play of one coup."""
