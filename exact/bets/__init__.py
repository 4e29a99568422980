"""Bets: their files, the catalogue, their outcomes and what those pay."""
