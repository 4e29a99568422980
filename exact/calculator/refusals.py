"""The words in which the page refuses bad input: those of the command line.

Each is got by giving the library a sample of bad input, and putting a `{blank}` in the message
wherever the sample shows. So a message that is reworded in the library is reworded on the page.
"""

from collections.abc import Callable

from exact.bets.pays import parse_commission, parse_pay
from exact.common.errors import InputError, command_line, located
from exact.engine.winners import require_playable
from exact.game.cards import MAX_TEXT
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau


def refusals(tableau: Tableau) -> dict[str, str]:
    """Each message, under the name by which the script asks for it."""
    with command_line():
        return _of_cards() | _of_shoes(tableau) | _of_pays() | _of_bets()


def _of_cards() -> dict[str, str]:
    parse = Shoe.parse
    return {
        "longList": _words(lambda: parse("A" * (MAX_TEXT + 1))),
        "thousands": _words(lambda: parse("K=1,000"), text="'=1,000'"),
        "notACard": _words(lambda: parse("X=1"), text="'X'"),
        "notARun": _words(lambda: parse("X"), text="'X'"),
        "twoReadings": _words(lambda: parse("A10"), text="'A10'"),
        "pictureOrTwo": _words(lambda: parse("11"), text="'11'"),
        "plural": _words(lambda: parse("kings"), word="kings", card="K"),
        "count": _words(lambda: parse("K=x"), card="K", text="'x'"),
    }


def _of_shoes(tableau: Tableau) -> dict[str, str]:
    counts = " ".join(["32"] * 10)
    shoe = Shoe.decks(8)
    too_many = {"taken": "99", "held": "32"}
    return {
        "decks": _words(lambda: Shoe.decks("x"), text="'x'"),
        "bareCounts": _words(lambda: Shoe.parse(counts), text=repr(counts)),
        "emptyShoe": _words(lambda: Shoe.parse("")),
        "cannotLeave": _words(lambda: Shoe.decks("inf").without("K")),
        "tooFew": _words(lambda: shoe.without("K=99"), card="K", **too_many),
        "tooFewTens": _words(lambda: shoe.without("T=99"), **too_many),
        "runsOut": _running_out(tableau),
    }


def _running_out(tableau: Tableau) -> str:
    """No coup can be dealt from two cards, so the chance in this sample is 1."""
    return _words(lambda: require_playable(Shoe.parse("5 5"), tableau), cards="2", chance="1")


def _of_pays() -> dict[str, str]:
    return {
        "notAPay": _words(lambda: parse_pay("x"), text="'x'"),
        "payOutOfRange": _words(lambda: parse_pay("-2"), text="'-2'"),
        "notACommission": _words(lambda: parse_commission("x"), text="'x'"),
        "wholeWin": _words(lambda: parse_commission("7"), text="'7'", example="7"),
        "commissionOutOfRange": _words(lambda: parse_commission("-2%"), text="'-2%'"),
    }


def _of_bets() -> dict[str, str]:
    def read_unknown_ranks() -> None:
        with located("{bet}"):
            Shoe.parse("0").counts_by("rank")

    return {"needsRanks": _words(read_unknown_ranks)}


def _words(refused: Callable[[], object], **samples: str) -> str:
    """The message with which a call is refused, with a named blank in place of each sample."""
    try:
        refused()
    except InputError as error:
        message = str(error)
    else:
        raise AssertionError("The library accepted a sample of bad input.")
    for blank, sample in samples.items():
        assert message.count(sample) == 1, f"{sample} must stand once in: {message}"
        message = message.replace(sample, f"{{{blank}}}")
    return message
