"""The risk of many coups.

flat_betting.py has `risk` and its report, and session.py chooses among the solvers: sums.py,
stops.py and streaks.py. winnings.py weighs a win at stakes that vary. Their figures are exact, or
carry a proven bound (amounts.py).
"""
