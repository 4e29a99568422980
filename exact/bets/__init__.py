"""Bets: from a file or a name in the catalogue to what each coup pays.

`pays` has the lines and rules of a bet, and `settling` what they pay in a coup. `bet` reads, finds
and shows a `Bet`; `choice` takes a caller's bets and stakes; `outcomes` compiles one for pricing.
"""
