"""Hand logs: reading their coups, following the shoe, and the audit."""
