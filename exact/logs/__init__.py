"""Hand logs: reading them by the rules, and auditing them.

Reading: `cells` (what one cell says), `columns` and `wagers` (what the headings say), `rows` (from
rows to `coups`, which are arrays), `readings` (settling what is left open), and `hand_log`.
Auditing: `track` makes one pass, through `shoes`, `fairness` and `pays`, and leaves `findings`.
`vectors` makes test cases for a program that deals.
"""
