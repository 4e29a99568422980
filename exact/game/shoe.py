"""The cards that can be dealt."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from exact.common.errors import InputError, argument, listed, quote, worded
from exact.common.numbers import whole, yes_or_no
from exact.common.sequences import labels_of, values_of
from exact.game.cards import (
    DETAILS,
    KINDS,
    MAX_COUNT,
    Cards,
    Detail,
    all_name_cards,
    bare_labels,
    checked_count,
    coarsest,
    counted_cards,
    find_card,
    labelled_detail,
    parse_card,
    tokens,
)
from exact.game.counts import (
    DETAIL_BY_LENGTH,
    Entry,
    changed,
    check_positions,
    described,
    detail_of,
    entries_of,
    tallied,
)

MAX_DECKS = 10**12
INFINITE = ("inf", "infinite", "∞")  # what a number of decks may be in place of a number

CountsLike = Mapping[Any, int] | Iterable[int | str]


@dataclass(frozen=True)
class Shoe:
    """The cards that can be dealt. Build one with `decks`, `parse` or `from_counts`.

    Parameters
    ----------
    counts : tuple of int
        10 entries (values 0 to 9), 13 (ranks A to K) or 52 (As Ah Ad Ac 2s ... Kc).
    replacement : bool
        Whether each card is put back as soon as it is dealt.

    Examples
    --------
    >>> print(Shoe.decks(8).without("5 5 Kh"))
    413 cards, known by rank: A=32 2=32 3=32 4=32 5=30 6=32 7=32 8=32 9=32 T=32 J=32 Q=32 K=31
    """

    counts: tuple[int, ...]
    replacement: bool = False

    _json = ("size", "known_by", "replacement", "counts=_labelled_counts")

    def __post_init__(self) -> None:
        object.__setattr__(self, "counts", _checked_counts(self.counts))
        object.__setattr__(self, "replacement", yes_or_no(self.replacement, "replacement"))
        if not any(self.counts):
            raise InputError("The shoe is empty. Give it some cards, or remove fewer.")

    @classmethod
    def decks(cls, decks: int | float | str = 8) -> Shoe:
        """Fresh decks.

        Parameters
        ----------
        decks : int or "inf"
            How many. "inf" or `math.inf` gives the infinite shoe.

        Returns
        -------
        Shoe

        Examples
        --------
        >>> print(Shoe.decks(6))
        6 decks, 312 cards
        """
        if is_infinite(decks):
            return cls((1,) * 52, replacement=True)
        copies = whole(decks, "The number of decks (or inf)", 1, MAX_DECKS)
        return cls((copies,) * 52)

    @classmethod
    def parse(cls, cards: Cards) -> Shoe:
        """The shoe that holds just these cards.

        Parameters
        ----------
        cards : str or iterable of cards
            Such as "TTT444", "A=32 2=30 0=120" or "Kh=2 9d". With no J, Q, K or suit among them,
            T stands for every ten-valued card.

        Returns
        -------
        Shoe

        Examples
        --------
        >>> print(Shoe.parse("TTT 4=3"))
        6 cards, known by value: 0=3 4=3
        """
        if isinstance(cards, str) and _looks_like_counts(cards):
            instead = worded(python="Shoe.from_counts", command="--counts")
            raise InputError(
                f"{quote(cards)} looks like counts, not cards. Give counts with {instead}, "
                "or label them, as in A=32."
            )
        return cls._from_entries(counted_cards(cards))

    @classmethod
    def from_counts(cls, counts: CountsLike, *, order: str | None = None) -> Shoe:
        """The shoe that holds so many of each value, rank or card.

        Parameters
        ----------
        counts : mapping or iterable of int
            Counts labelled by card, as in a dict, a pandas row or a record; or 10 or 13 bare ones.
        order : {"0-9", "A-T", "A-K"}, optional
            The order of bare counts. Ten of them need it.

        Returns
        -------
        Shoe

        Examples
        --------
        >>> Shoe.from_counts({0: 3, 4: 3}) == Shoe.parse("TTT444")
        True
        >>> Shoe.from_counts([4] * 9 + [16], order="A-T").size
        52
        """
        entries = _labelled(counts, order)
        return cls._from_entries([(card, checked_count(card, count)) for card, count in entries])

    @classmethod
    def _from_entries(cls, entries: list[Entry]) -> Shoe:
        detail = labelled_detail(card for card, _ in entries)
        return cls(tallied(entries, detail))

    @property
    def known_by(self) -> Detail:
        """The finest detail in which the counts are known: "card", "rank" or "value"."""
        return detail_of(self.counts)

    @cached_property
    def size(self) -> int:
        """The number of cards."""
        return sum(self.counts)

    def counts_by(self, detail: Detail) -> tuple[int, ...]:
        """The counts in some detail. Refused if that is more than is known.

        Parameters
        ----------
        detail : {"value", "rank", "card"}
            What to count by.

        Returns
        -------
        tuple of int
            10, 13 or 52 counts, in the order of `counts`.

        Examples
        --------
        >>> Shoe.decks(1).counts_by("value")
        (16, 4, 4, 4, 4, 4, 4, 4, 4, 4)
        """
        if detail == self.known_by:
            return self.counts
        if detail not in DETAILS:
            raise InputError(f"{quote(detail)} is not a detail. Use 'value', 'rank' or 'card'.")
        if coarsest([detail, self.known_by]) == detail:
            return tallied(entries_of(self.counts), detail)
        if detail == "rank" and self.counts[0] == 0:  # with no tens, each value is one rank
            return (*self.counts[1:], 0, 0, 0, 0)
        if detail == "rank":
            missing = "how its ten-valued cards divide into T, J, Q and K"
            fix = "rank (K, not 0)"
        else:
            missing = "the suits of its cards"
            fix = "suit (Kh, not K)"
        raise InputError(
            f"The shoe is known only by {self.known_by}, and this needs {missing}. "
            f"Give every card of the shoe, and every card removed, with its {fix}."
        )

    def without(self, cards: Cards) -> Shoe:
        """This shoe after some cards are dealt. It is known only as well as they are.

        Parameters
        ----------
        cards : str or iterable of cards
            The cards to take out, such as "5 5 Kh" or "0=12".

        Returns
        -------
        Shoe

        Examples
        --------
        >>> print(Shoe.decks(8).without("Kh 5s"))
        414 cards, known by card: 8 decks less 5s=1 Kh=1
        """
        if self.replacement:
            raise InputError(
                "Cards cannot leave an infinite shoe or one dealt with replacement. "
                "Remove them from a finite shoe, then ask for replacement."
            )
        taken = [(card, -count) for card, count in counted_cards(cards) if count]
        return Shoe(changed(self.counts, taken))

    def with_cards(self, cards: Cards) -> Shoe:
        """This shoe with more cards in it. It is known only as well as they are.

        Parameters
        ----------
        cards : str or iterable of cards
            The cards to put in. In a shoe dealt with replacement they join `counts`, of which the
            infinite shoe has one for each card.

        Returns
        -------
        Shoe

        Examples
        --------
        >>> print(Shoe.parse("TTT444").with_cards("7=2"))
        8 cards, known by value: 0=3 4=3 7=2
        """
        return replace(self, counts=changed(self.counts, counted_cards(cards)))

    def with_replacement(self) -> Shoe:
        """The same composition, with every card put back as soon as it is dealt.

        Returns
        -------
        Shoe

        Examples
        --------
        >>> Shoe.decks(1).with_replacement() == Shoe.decks("inf")
        True
        """
        return replace(self, replacement=True)

    @property
    def _labelled_counts(self) -> dict[str, int]:
        return {str(card): count for card, count in entries_of(self.counts)}

    def __str__(self) -> str:
        return described(self.counts, self.replacement)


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


def _checked_counts(counts: object) -> tuple[int, ...]:
    """The counts given to `Shoe` itself, as a plain tuple of Python integers."""
    if not isinstance(counts, tuple) or len(counts) not in DETAIL_BY_LENGTH:
        raise InputError(
            f"{quote(counts)} is not a tuple of 10, 13 or 52 counts. "
            "Build a shoe with Shoe.decks, Shoe.parse or Shoe.from_counts."
        )
    if labels := labels_of(counts):
        check_positions(labels, KINDS[detail_of(counts)])
    if all(type(count) is int and 0 <= count <= MAX_COUNT for count in counts):
        return tuple(counts)
    return tuple(checked_count(card, count) for card, count in entries_of(counts))


def _looks_like_counts(text: str) -> bool:
    words = tokens(text)
    all_numbers = len(words) in (10, 13) and all(map(str.isdecimal, words))
    return all_numbers and not all(map(find_card, words))


def _labelled(counts: Any, order: str | None) -> list[Entry]:
    """Each count with its card: by its own label if it has one, or else by its place."""
    if hasattr(counts, "items"):
        if order is not None:
            raise InputError("These counts have labels, so they take no order. Leave it out.")
        return [(parse_card(label), count) for label, count in counts.items()]
    labels = labels_of(counts)
    in_order = isinstance(counts, Iterable) and not isinstance(counts, str | bytes | Set)
    if labels is None and not in_order:
        raise InputError(f"{quote(counts)} holds no counts. Use a dict such as {{0: 128}}.")
    values = values_of(counts)
    if labels is not None and len(labels) != len(values):
        raise InputError(f"{quote(counts)} is a table of counts. Give one of its rows.")
    if labels is not None and order is None and all_name_cards(labels):
        return list(zip(map(parse_card, labels), values, strict=True))
    cards = bare_labels(len(values), order)
    if labels is not None:
        check_positions(labels, cards)
    return list(zip(cards, values, strict=True))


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
    built = _starting_shoe(decks, shoe, counts, order)
    if remove is not None:
        built = built.without(remove)
    if add is not None:
        if is_infinite(decks):
            raise InputError(
                f"Cards added to an infinite shoe change nothing. Leave out {argument('add')}, "
                "or give a number of decks."
            )
        built = built.with_cards(add)
    if replace:
        built = built.with_replacement()
    return built


def _starting_shoe(
    decks: int | str | None, shoe: str | None, counts: str | None, order: str | None
) -> Shoe:
    starts = {"decks": decks, "shoe": shoe, "counts": counts}
    given = [argument(name) for name, value in starts.items() if value is not None]
    if len(given) > 1:
        raise InputError(f"{listed(given)} each give the whole shoe. Use only one of them.")
    if counts is not None:
        separator = "," if "," in counts else None
        return Shoe.from_counts(counts.split(separator), order=order)
    if order is not None:
        raise InputError(
            f"{argument('order')} is the order of bare counts. "
            f"Add {argument('counts')}, or leave it out."
        )
    if shoe is not None:
        return Shoe.parse(shoe)
    if decks is not None:
        return Shoe.decks(decks)
    return as_shoe(None)
