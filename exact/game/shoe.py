"""The cards that can be dealt, as far as they are known."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from exact.common.errors import InputError, argument, how_many, listed, quote, worded
from exact.common.numbers import whole, yes_or_no
from exact.game.cards import (
    DETAILS,
    KINDS,
    UNSEEN,
    Card,
    Cards,
    Detail,
    coarsest,
    counted_cards,
    find_card,
    is_finer,
    tokens,
)
from exact.game.counts import (
    Counts,
    Entry,
    checked_counts,
    detail_of,
    entries_of,
    labelled_counts,
    labelled_detail,
    listing,
    tallied,
)

MAX_DECKS = 10**12
INFINITE = ("inf", "infinite", "∞")  # what a number of decks may be in place of a number
_KEPT_FOR_A_COUP = 6  # cards that cannot be burned

CountsLike = Mapping[Any, int] | Iterable[int | str]


@dataclass(frozen=True)
class Shoe:
    """The cards that can be dealt. Build one with `decks`, `parse` or `from_counts`.

    `counts` has 10 entries (values 0 to 9), 13 (ranks A to K) or 52 (As Ah Ad Ac 2s ... Kc). With
    `replacement`, each card is put back as soon as it is dealt.

    A shoe remembers a start that was known in more detail than the cards removed. `finer` holds
    those counts, finest first, each less just the cards that were noted so well. `unseen` cards
    were burned without being shown, and so are still among the counts.

    >>> print(Shoe.decks(8).without("5 5 Kh"))
    413 cards, known by rank: A=32 2=32 3=32 4=32 5=30 6=32 7=32 8=32 9=32 T=32 J=32 Q=32 K=31
    """

    counts: Counts
    replacement: bool = False
    finer: tuple[Counts, ...] = field(default=(), kw_only=True)
    unseen: int = field(default=0, kw_only=True)

    _json = ("size", "known_by", "replacement", "*_counts_by_label")

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        settle("counts", checked_counts(self.counts))
        settle("replacement", yes_or_no(self.replacement, "replacement"))
        if not any(self.counts):
            raise InputError("The shoe is empty. Give it some cards, or remove fewer.")
        if self.finer:
            settle("finer", tuple(map(checked_counts, self.finer)))
            nested = all(len(fine) > len(coarse) for fine, coarse in pairwise(self.levels))
            if self.replacement or not nested or min(_gone(self.levels).values(), default=0) < 0:
                raise InputError("These counts are not what is left of `finer`. Use Shoe.without.")
        if self.unseen:
            settle("unseen", whole(self.unseen, "unseen", 0, 10**17))
            spare = max(self.size - _KEPT_FOR_A_COUP, 0)
            if self.unseen > spare:
                raise InputError(
                    f"Cannot burn {how_many(self.unseen, 'card')} unseen: a shoe of {self.size:,} "
                    f"can spare {spare:,}, since a coup may need {_KEPT_FOR_A_COUP}. Remove fewer."
                )
            if self.replacement:
                raise _unseen_would_matter("are dealt with replacement")

    @classmethod
    def decks(cls, decks: int | float | str = 8) -> Shoe:
        """Fresh decks. "inf" or `math.inf` gives the infinite shoe.

        >>> print(Shoe.decks(6))
        6 decks, 312 cards
        """
        if is_infinite(decks):
            return cls((1,) * 52, replacement=True)
        copies = whole(decks, "The number of decks (or inf)", 1, MAX_DECKS)
        return cls((copies,) * 52)

    @classmethod
    def parse(cls, cards: Cards) -> Shoe:
        """The shoe that holds just these cards, such as "TTT444", "A=32 0=120" or "Kh=2 9d".

        With no J, Q, K or suit among them, T stands for every ten-valued card.

        >>> print(Shoe.parse("TTT 4=3"))
        6 cards, known by value: 0=3 4=3
        """
        words = tokens(cards) if isinstance(cards, str) else []
        all_numbers = len(words) in (10, 13) and all(map(str.isdecimal, words))
        if all_numbers and not all(map(find_card, words)):
            instead = worded(python="Shoe.from_counts", command="--counts")
            raise InputError(
                f"{quote(cards)} looks like counts, not cards. Give counts with {instead}, "
                "or label them, as in A=32."
            )
        return cls._from_entries(counted_cards(cards))

    @classmethod
    def from_counts(cls, counts: CountsLike, *, order: str | None = None) -> Shoe:
        """The shoe that holds so many of each value, rank or card.

        Counts are labelled by card, as in a dict, a pandas row or a record, or else are bare: 13 by
        rank, or 10 by value with their `order`, "0-9" or "A-T".

        >>> Shoe.from_counts({0: 3, 4: 3}) == Shoe.parse("TTT444")
        True
        """
        return cls._from_entries(labelled_counts(counts, order))

    @classmethod
    def _from_entries(cls, entries: list[Entry]) -> Shoe:
        return cls(tallied(entries, labelled_detail(card for card, _ in entries)))

    @cached_property
    def size(self) -> int:
        """The number of cards, with any that were burned unseen."""
        return sum(self.counts)

    @property
    def known_by(self) -> Detail:
        """The finest detail in which the counts are known: "card", "rank" or "value"."""
        return detail_of(self.counts)

    @property
    def start_known_by(self) -> Detail:
        """The finest detail that a bet may read. Beyond `known_by`, its odds are averages."""
        return detail_of(self.levels[0])

    @property
    def levels(self) -> tuple[Counts, ...]:
        return (*self.finer, self.counts)

    def counts_by(self, detail: Detail) -> Counts:
        """The 10, 13 or 52 counts by "value", "rank" or "card". Refused if they are not known.

        >>> Shoe.decks(1).counts_by("value")
        (16, 4, 4, 4, 4, 4, 4, 4, 4, 4)
        """
        if detail == self.known_by:
            return self.counts
        if detail not in DETAILS:
            raise InputError(f"{quote(detail)} is not a detail. Use 'value', 'rank' or 'card'.")
        if is_finer(self.known_by, detail):
            return tallied(entries_of(self.counts), detail)
        if detail == "rank" and self.counts[0] == 0:  # with no tens, each value is one rank
            return (*self.counts[1:], 0, 0, 0, 0)
        raise _too_vague(self.known_by, detail)

    def require(self, needs: Detail) -> tuple[Counts, ...]:
        """The levels that bear on a bet which reads so much detail. Refused if the start lacks it.

        The first is in just that detail. The bet's odds are averages if any come after it.
        """
        fine_enough = [level for level in self.levels if len(level) >= len(KINDS[needs])]
        if fine_enough:
            return (tallied(entries_of(fine_enough[-1]), needs), *self.levels[len(fine_enough) :])
        if needs == "card" or self.counts[0]:
            raise _too_vague(self.start_known_by, needs)
        return (self.counts_by(needs),)

    def unnoted(self, needs: Detail) -> dict[Card, int]:
        """The cards that have gone and were noted in less detail than a bet needs."""
        return _gone(self.require(coarsest([needs, self.start_known_by]))) if self.finer else {}

    def without(self, cards: Cards) -> Shoe:
        """This shoe after some cards are dealt, such as "5 5 Kh" or "0=12". `?` is one unseen.

        >>> print(Shoe.decks(8).without("Kh 5s"))
        414 cards, known by card: 8 decks less 5s=1 Kh=1
        """
        if self.replacement:
            raise InputError(
                "Cards cannot leave an infinite shoe or one dealt with replacement. "
                "Remove them from a finite shoe, then ask for replacement."
            )
        entries = counted_cards(cards, unseen=True)
        unseen = sum(count for card, count in entries if card == UNSEEN)
        taken = [(card, count) for card, count in entries if count and card != UNSEEN]
        levels = list(self.levels)
        while any(is_finer(detail_of(levels[-1]), card.detail) for card, _ in taken):
            coarser = DETAILS[DETAILS.index(detail_of(levels[-1])) - 1]
            levels.append(tallied(entries_of(levels[-1]), coarser))
        *finer, counts = (_less(level, taken) for level in levels)
        return Shoe(counts, finer=tuple(finer), unseen=self.unseen + unseen)

    def with_cards(self, cards: Cards) -> Shoe:
        """This shoe with more cards in it. It is known only as well as they are.

        In a shoe dealt with replacement they join `counts`, of which the infinite shoe has one for
        each card.

        >>> print(Shoe.parse("TTT444").with_cards("7=2"))
        8 cards, known by value: 0=3 4=3 7=2
        """
        if self.unseen:
            raise _unseen_would_matter("are joined by others")
        added = [(card, count) for card, count in counted_cards(cards) if count]
        detail = coarsest(card.detail for card, _ in added)

        def still_holds(level: Counts) -> bool:
            """An average takes any card of a kind for the one that has gone. One added is not."""
            unnoted = self.unnoted(detail_of(level))
            joins = any(card.blurred(kind.detail) == kind for card, _ in added for kind in unnoted)
            return not joins and not is_finer(detail_of(level), detail)

        finer = [
            tallied(entries_of(level) + added, detail_of(level))
            for level in filter(still_holds, self.finer)
        ]
        counts = tallied(entries_of(self.counts) + added, coarsest([detail, self.known_by]))
        return replace(self, counts=counts, finer=tuple(finer))

    def with_replacement(self) -> Shoe:
        """The same counts, with every card put back as soon as it is dealt.

        >>> Shoe.decks(1).with_replacement() == Shoe.decks("inf")
        True
        """
        return replace(self, replacement=True, finer=())

    @property
    def _counts_by_label(self) -> dict[str, object]:
        counts = {str(card): count for card, count in entries_of(self.counts)}
        return {"counts": counts, "unseen": self.unseen} if self.unseen else {"counts": counts}

    def __str__(self) -> str:
        size = how_many(self.size, "card")
        if self.unseen:
            size += f" ({self.unseen:,} of them burned unseen, which changes no odds)"
        decks = max(self.counts)
        whole_kinds = self.counts.count(decks) if self.known_by == "card" else 0
        if whole_kinds == len(self.counts):
            if self.replacement:
                return "the infinite shoe (full decks, dealt with replacement)"
            return f"{how_many(decks, 'deck')}, {size}"
        if self.replacement:
            size += " dealt with replacement"
        contents = listing(entries_of(self.counts))
        if whole_kinds > len(self.counts) // 2:  # it is shorter to say what is missing
            missing = [(card, decks - count) for card, count in entries_of(self.counts)]
            contents = f"{how_many(decks, 'deck')} less {listing(missing)}"
        if self.finer and self.known_by == "value":
            tens = entries_of(tallied(entries_of(self.finer[-1]), "rank"))[-4:]
            contents += f"; the tens are what is left of {listing(tens)}"
        return f"{size}, known by {self.known_by}: {contents}"


def _gone(levels: tuple[Counts, ...]) -> dict[Card, int]:
    """What each level of counts lacks of the one before it."""
    gone: dict[Card, int] = {}
    for fine, coarse in pairwise(levels):
        before = tallied(entries_of(fine), detail_of(coarse))
        for (card, left), held in zip(entries_of(coarse), before, strict=True):
            if held != left:
                gone[card] = gone.get(card, 0) + held - left
    return gone


def _less(counts: Counts, taken: list[Entry]) -> Counts:
    """The counts without those of the cards that are known in as much detail."""
    detail = detail_of(counts)
    gone = tallied([each for each in taken if not is_finer(detail, each[0].detail)], detail)
    for (card, held), count in zip(entries_of(counts), gone, strict=True):
        if count > held:
            tens = " Write 0 for ten-valued cards of any rank." if card == Card(0, "T") else ""
            raise InputError(
                f"Cannot take {count:,} of the card {card} from a shoe that holds {held:,}. "
                f"Take fewer, or start from a larger shoe.{tens}"
            )
    return tuple(held - count for held, count in zip(counts, gone, strict=True))


def _too_vague(known_by: Detail, needs: Detail) -> InputError:
    missing, fix = "the suits of its cards", "suit (Kh, not K)"
    if needs == "rank":
        missing, fix = "how its ten-valued cards divide into T, J, Q and K", "rank (K, not 0)"
    return InputError(
        f"The shoe is known only by {known_by}, and this needs {missing}. "
        f"Give every card of the shoe, and every card added or removed, with its {fix}."
    )


def _unseen_would_matter(then: str) -> InputError:
    return InputError(
        f"Cards burned unseen do change the odds if those that remain {then}, and that is not "
        "worked out. Name the cards, or leave out '?'."
    )


def is_infinite(decks: object) -> bool:
    """Whether a number of decks asks for the infinite shoe."""
    return isinstance(decks, str | float) and str(decks).lower() in INFINITE


def as_shoe(shoe: Shoe | None) -> Shoe:
    """The shoe that a public function was given: eight decks by default."""
    if shoe is None:
        return Shoe.decks(8)
    if not isinstance(shoe, Shoe):
        raise InputError(
            f"{quote(shoe)} is not a Shoe. Build one with Shoe.decks(8) or Shoe.parse('TTT444')."
        )
    return shoe


def shoe_from_options(
    *,
    decks: int | str | None = None,
    shoe: str | None = None,
    counts: str | None = None,
    order: str | None = None,
    remove: str | None = None,
    add: str | None = None,
    replace: bool = False,
) -> Shoe:
    """Start from decks, cards or counts, then remove cards, then add some."""
    starts = {"decks": decks, "shoe": shoe, "counts": counts}
    given = [argument(name) for name, value in starts.items() if value is not None]
    if len(given) > 1:
        raise InputError(f"{listed(given)} each give the whole shoe. Use only one of them.")
    if counts is not None:
        built = Shoe.from_counts(counts.split("," if "," in counts else None), order=order)
    elif order is not None:
        raise InputError(
            f"{argument('order')} is the order of bare counts. "
            f"Add {argument('counts')}, or leave it out."
        )
    elif shoe is not None:
        built = Shoe.parse(shoe)
    else:
        built = Shoe.decks() if decks is None else Shoe.decks(decks)
    if remove is not None:
        built = built.without(remove)
    if add is not None:
        if is_infinite(decks):
            raise InputError(
                f"Cards added to an infinite shoe change nothing. Leave out {argument('add')}, "
                "or give a number of decks."
            )
        built = built.with_cards(add)
    return built.with_replacement() if replace else built
