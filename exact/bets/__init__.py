"""The bet language, bets, and the catalogue."""
