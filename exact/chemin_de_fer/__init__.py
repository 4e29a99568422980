"""Chemin de fer, in which both sides choose whether to draw."""
