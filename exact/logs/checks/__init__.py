"""What is judged over a whole log: the fairness of its shoes, its bets, and its coverage."""
