"""Users' files of shoes and of coups: reading them, pricing their rows and auditing them."""
