"""The game itself, with no counting of deals.

cards    cards, and the ways people write them
counts   counts by value, rank or card: their labels, their order and their sums
shoe     the cards that can be dealt, as far as they are known
tableau  the drawing rules
coup     the play of one coup, and runs of results
inputs   how a report states its shoe and tableau
"""
