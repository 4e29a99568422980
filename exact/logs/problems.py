"""What can be wrong with a logged coup."""

from __future__ import annotations

from dataclasses import dataclass

Fault = tuple[str, str]  # a cause, under which faults are counted, and the rule or the particulars

NO_CARDS = "No cards are logged"
TOO_MANY = "More copies of a card than the shoe holds"
UNREADABLE = "A cell cannot be read"


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong with a logged coup.

    Attributes
    ----------
    coup : int
        The coup's place in the whole log, from 1.
    line : int
        Its line, row or record. For a wrong pay, that of the bet.
    cause : str
        The part of the message by which problems are summed up.
    message : str
        The cause, with the rule or the particulars.
    table, shoe, number : str
        The log's own labels for the table, the shoe and the coup, or empty text.
    """

    coup: int
    line: int
    cause: str
    message: str
    table: str = ""
    shoe: str = ""
    number: str = ""
