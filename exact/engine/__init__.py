"""Counting deals exactly, as polynomials in a shoe's counts. docs/engine.md is the guide.

deals          where deals are counted: the walk of the tableau, and its tally by multiset
polynomial     those tallies as a value for one shoe, for many, or for a shoe known in part
winners        the polynomial of Banker, Player and Tie
suits          deals whose outcome depends on suits
earlier_coups  a coup that follows others from the same shoe
many_shoes     the fast path, on BLAS
multisets      numbering the multisets of cards
arithmetic     choosing numbers that are provably exact
"""
