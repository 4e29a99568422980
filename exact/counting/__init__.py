"""Whether a bet can be beaten by counting cards."""
