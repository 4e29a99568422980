"""A shoe: how many cards of each kind it holds, and whether dealt cards go back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from exact.common.errors import InputError, quote
from exact.common.numbers import whole, yes_or_no
from exact.game.cards import (
    DETAILS,
    KINDS,
    MAX_COUNT,
    Card,
    Cards,
    Detail,
    bare_labels,
    coarsest,
    counted_cards,
    find_card,
    labelled_detail,
    parse_card,
    tokens,
)

MAX_DECKS = 10**12

_DETAIL_BY_LENGTH = {len(kinds): detail for detail, kinds in KINDS.items()}
# Where each card is counted in a shoe of each detail.
_PLACES = {
    detail: {
        card: kinds.index(card.blurred(detail))
        for finer in DETAILS
        for card in KINDS[finer]
        if card.blurred(detail) in kinds
    }
    for detail, kinds in KINDS.items()
}


def _tallied(entries: Iterable[tuple[Card, int]], detail: Detail) -> tuple[int, ...]:
    counts = [0] * len(KINDS[detail])
    for card, count in entries:
        counts[_PLACES[detail][card]] += count
    return tuple(counts)


@dataclass(frozen=True)
class Shoe:
    """The cards that can be dealt. Build one with `decks`, `parse` or `from_counts`.

    `counts` has 10 entries (values 0 to 9), 13 (ranks A to K) or 52 (As Ah Ad Ac 2s ... Kc).

    >>> print(Shoe.decks(8).without("5 5 Kh"))
    413 cards, known by rank: A=32 2=32 3=32 4=32 5=30 6=32 7=32 8=32 9=32 T=32 J=32 Q=32 K=31
    """

    counts: tuple[int, ...]
    replacement: bool = False

    def __post_init__(self) -> None:
        counts = self.counts
        if not isinstance(counts, tuple) or len(counts) not in _DETAIL_BY_LENGTH:
            raise InputError(
                f"{quote(counts)} is not a tuple of 10, 13 or 52 counts. "
                "Build a shoe with Shoe.decks, Shoe.parse or Shoe.from_counts."
            )
        if not all(type(count) is int and 0 <= count <= MAX_COUNT for count in counts):
            labelled = zip(KINDS[self.known_by], counts, strict=True)
            checked = tuple(whole(n, f"The count of {card}", 0, MAX_COUNT) for card, n in labelled)
            object.__setattr__(self, "counts", checked)
        if type(self.replacement) is not bool:
            object.__setattr__(self, "replacement", yes_or_no(self.replacement, "replacement"))
        if not any(self.counts):
            raise InputError("The shoe is empty. Give it some cards, or remove fewer.")

    @classmethod
    def decks(cls, decks: int | float | str = 8) -> "Shoe":
        """Fresh decks. `"inf"` or `math.inf` gives the infinite shoe."""
        if isinstance(decks, str | float) and str(decks).lower() in ("inf", "infinite", "∞"):
            return cls((1,) * 52, replacement=True)
        return cls((whole(decks, "The number of decks (or inf)", 1, MAX_DECKS),) * 52)

    @classmethod
    def parse(cls, cards: Cards) -> "Shoe":
        """The shoe that holds just these cards: `"TTT444"`, `"A=32 2=30 0=120"`, `"Kh=2 9d"`."""
        words = tokens(cards) if isinstance(cards, str) else []
        bare = len(words) in (10, 13) and all(map(str.isdecimal, words))
        if bare and not all(map(find_card, words)):
            raise InputError(
                f"{quote(cards)} looks like counts, not cards. Give counts with --counts "
                "(Shoe.from_counts), or label them, as in A=32."
            )
        return cls._from_entries(counted_cards(cards))

    @classmethod
    def from_counts(
        cls, counts: Mapping[Any, int] | Iterable[int | str], *, order: str | None = None
    ) -> "Shoe":
        """Counts keyed by value, rank or card; or bare, in the order "0-9", "A-T" or "A-K"."""
        if hasattr(counts, "items"):
            if order is not None:
                raise InputError("These counts have labels, so they take no order. Leave it out.")
            entries = [(parse_card(label), count) for label, count in counts.items()]
        elif isinstance(counts, Iterable) and not isinstance(counts, str | bytes):
            bare = list(counts)
            entries = list(zip(bare_labels(len(bare), order), bare, strict=True))
        else:
            raise InputError(f"{quote(counts)} holds no counts. Use a dict such as {{0: 128}}.")
        return cls._from_entries(
            [(card, whole(count, f"The count of {card}", 0, MAX_COUNT)) for card, count in entries]
        )

    @classmethod
    def _from_entries(cls, entries: list[tuple[Card, int]]) -> "Shoe":
        return cls(_tallied(entries, labelled_detail(card for card, _ in entries)))

    @property
    def known_by(self) -> Detail:
        """The finest detail in which the counts are known: "card", "rank" or "value"."""
        return _DETAIL_BY_LENGTH[len(self.counts)]

    @cached_property
    def size(self) -> int:
        return sum(self.counts)

    def counts_by(self, detail: Detail) -> tuple[int, ...]:
        """The counts by "value", "rank" or "card". Refused if that is more than is known."""
        if detail == self.known_by:
            return self.counts
        if detail not in DETAILS:
            raise InputError(f"{quote(detail)} is not a detail. Use 'value', 'rank' or 'card'.")
        if coarsest([detail, self.known_by]) == detail:
            return _tallied(self._entries(), detail)
        if detail == "rank" and self.counts[0] == 0:
            return (*self.counts[1:], 0, 0, 0, 0)
        if detail == "rank":
            missing, fix = "how its ten-valued cards divide into T, J, Q and K", "rank (K, not 0)"
        else:
            missing, fix = "the suits of its cards", "suit (Kh, not K)"
        raise InputError(
            f"The shoe is known only by {self.known_by}, and this needs {missing}. "
            f"Give every card of the shoe, and every card removed, with its {fix}."
        )

    def without(self, cards: Cards) -> "Shoe":
        """This shoe after the cards are dealt. It is known only as well as they are."""
        if self.replacement:
            raise InputError(
                "Cards cannot leave an infinite shoe or one dealt with replacement. "
                "Remove them from a finite shoe, then ask for replacement."
            )
        entries = counted_cards(cards)
        return Shoe(self._changed([(card, -count) for card, count in entries if count]))

    def with_cards(self, cards: Cards) -> "Shoe":
        """This shoe with more cards in it."""
        return replace(self, counts=self._changed(counted_cards(cards)))

    def with_replacement(self) -> "Shoe":
        """The same composition, with every card put back as soon as it is dealt."""
        return replace(self, replacement=True)

    def _entries(self) -> Iterable[tuple[Card, int]]:
        return zip(KINDS[self.known_by], self.counts, strict=True)

    def _changed(self, changes: list[tuple[Card, int]]) -> tuple[int, ...]:
        detail = self.known_by
        counts = self.counts
        # The best known cards go first, so that each is checked in as much detail as it has.
        for level in reversed(DETAILS):
            if not (at_level := [(card, n) for card, n in changes if card.detail == level]):
                continue
            before = zip(KINDS[detail], counts, strict=True)
            detail = coarsest([detail, level])
            held, change = _tallied(before, detail), _tallied(at_level, detail)
            counts = tuple(map(sum, zip(held, change, strict=True)))
            for card, had, left in zip(KINDS[detail], held, counts, strict=True):
                if left < 0:
                    hint = " Write 0 for ten-valued cards of any rank." * (card == Card(0, "T"))
                    raise InputError(
                        f"Cannot take {had - left:,} of the card {card} from a shoe that holds "
                        f"{had:,}. Take fewer, or start from a larger shoe.{hint}"
                    )
        return counts

    def __str__(self) -> str:
        fresh = self.known_by == "card" and len(set(self.counts)) == 1
        if fresh and self.replacement:
            return "the infinite shoe (full decks, dealt with replacement)"
        if fresh:
            return f"{self.counts[0]:,} deck{'s' * (self.counts[0] > 1)}, {self.size:,} cards"
        dealt = " dealt with replacement" * self.replacement
        most = max(self.counts)
        if self.known_by == "card" and self.counts.count(most) > 26:
            gone = [(card, most - count) for card, count in self._entries() if count < most]
            listing = f"{most:,} deck{'s' * (most > 1)} less " + _listing(gone)
        else:
            listing = _listing(self._entries())
        return (
            f"{self.size:,} card{'s' * (self.size > 1)}{dealt}, known by {self.known_by}: {listing}"
        )


def _listing(entries: Iterable[tuple[Card, int]]) -> str:
    return " ".join(f"{card}={count}" for card, count in entries if count)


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
    replace: bool = False,
) -> Shoe:
    """The shoe that the options of a command or of a table file describe."""
    starts = {"--decks": decks, "--shoe": shoe, "--counts": counts}
    if len(given := [name for name, value in starts.items() if value is not None]) > 1:
        raise InputError(f"{' and '.join(given)} each give the whole shoe. Use only one of them.")
    if counts is not None:
        bare = counts.split(",") if "," in counts else counts.split()
        built = Shoe.from_counts(bare, order=order)
    elif order is not None:
        raise InputError("--order is the order of bare counts. Add --counts, or leave it out.")
    else:
        built = Shoe.decks(8 if decks is None else decks) if shoe is None else Shoe.parse(shoe)
    if remove is not None:
        built = built.without(remove)
    return built.with_replacement() if replace else built
