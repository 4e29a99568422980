"""The risk of many coups. Each figure is exact, or carries a proven bound (`amounts`).

`flat_betting` has `risk` and its report. `session` chooses between the solvers, `sums` and `stops`,
which work on a `lattice`. `winnings` weighs a win at stakes that vary.
"""
