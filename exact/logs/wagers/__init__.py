"""Finding the bets of a log, in its columns or in a list within each coup, and reading them."""
