"""Exact figures for one coup.

price: what a bet is worth, and its tables. known: what is known of a coup, of which every question
is asked; roads counts the deals after earlier results for it.
The questions, each with its result and report: odds, chances, deal, formula, catalogue and layout.
Many shoes at once: many prices them, for batch and for logs; shoe_file reads them.
"""
