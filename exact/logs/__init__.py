"""Hand logs: reading them by the rules, and auditing them.

Reading:   `cells` (what one cell says), `columns` and `wagers` (what the headings say), `rows` (from
           rows to `coups`, which are arrays), `readings` (settling what is left open), `hand_log`.
Auditing:  `replay` (one pass, through the shoes), `fairness`, `pays`, `findings`, `track`.
`vectors` makes test cases for a program that deals.
"""
