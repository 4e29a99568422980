"""The maths sheet of a bet, and each of its parts."""
