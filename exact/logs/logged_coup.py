"""What a log of any format and shape says of one coup."""

from dataclasses import dataclass, field

from exact.game.cards import Card
from exact.game.coup import Winner

Held = tuple[Card, ...]

# The first sign of each kind that a log may not mean what it was taken to mean, by its kind.
Doubts = dict[str, str]


@dataclass(frozen=True, slots=True)
class LoggedWager:
    """One bet on a coup, as the text of its cells. Text is empty where there is no such column.

    With no column for the `bet`, that is the heading of the stake's column.
    `net` is what the bettor won or lost; `returned` is the same with the stake in it.
    """

    line: int
    bet: str
    stake: str
    net: str
    returned: str


@dataclass(slots=True)
class LoggedCoup:
    """One coup, as logged. Nothing in it has been checked against the rules.

    Attributes
    ----------
    line : int
        Where it starts: a line of text, a row of a table or a record of JSON.
    shoe, table, number : str
        The log's own labels for its shoe, its table and the coup itself, or empty text.
    carried : dict
        The row's other cells, by the names of their columns.
    player, banker : tuple of Card
        The hands, each with any third card last.
    burned : tuple of Card
        Cards that were shown before the coup, and left the shoe.
    player_total, banker_total, winner
        What the log claims, or None where it claims nothing.
    unreadable : dict
        The cells that are not what their column holds, by the names of their columns.
    cards_lost : bool
        Whether one of those cells was a card, so that the hands are not whole.
    starts_shoe : bool
        Whether it is the first coup of a shoe, at its table.
    ordered : bool
        Whether it is known which card of each hand came third. If not, the hands are in an
        order that the rules allow, where there is one.
    wagers : tuple of LoggedWager
        The bets on it, if their columns were named.
    """

    line: int
    shoe: str
    carried: dict[str, str]
    player: Held = ()
    banker: Held = ()
    burned: Held = ()
    player_total: int | None = None
    banker_total: int | None = None
    winner: Winner | None = None
    unreadable: dict[str, str] = field(default_factory=dict)
    cards_lost: bool = False
    table: str = ""
    number: str = ""
    starts_shoe: bool = False
    ordered: bool = True
    wagers: tuple[LoggedWager, ...] = ()
