"""The names, attributes and functions of the bet language."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Any

from exact.common.errors import InputError, quote, suggest
from exact.engine.deals import BANKER, FIRST_FOUR, PLAYER, Seats
from exact.game.cards import COLORS, RANKS
from exact.game.coup import MOST_CARDS
from exact.game.tableau import NATURAL
from exact.language.circuit import Circuit, Node
from exact.language.scope import LuckyCards
from exact.language.values import (
    PATTERNS,
    Entry,
    Items,
    OneOf,
    Scalar,
    Seat,
    Side,
    Value,
    absolute,
    are_card_values,
    chosen,
    condition,
    described,
    equal,
    listing,
    matches,
    options_of,
    over_one_denominator,
    truth,
)

COUP_WORDS = ("player", "banker", "tie", "margin", "size", "cards", "first_four")

_PLACES = ("first", "second", "third")
_HAND_FACTS = ("total", "initial", "size", "natural", "wins", "pair")
_HAND_WORDS = (*_HAND_FACTS, *_PLACES, "cards", "first_two")
_CARD_WORDS = ("value", "rank", "suit", "color")
_LIST_WORDS = {f"{word}s": word for word in _CARD_WORDS}
_HANDS = {"player": PLAYER, "banker": BANKER}
_OPPONENTS = {"player": BANKER, "banker": PLAYER}
_RED_SUITS = [suit for suit, color in enumerate(COLORS) if color == "red"]

# By a part of the text, its fault, and the test within it: that test in each shape and each turn of
# a loop, with the two values that it compares. The text has the fault if none of them can hold.
Claims = dict[tuple[str, str, Hashable], list[tuple[Node, tuple[Value, ...]]]]


@dataclass(frozen=True)
class Vocabulary:
    """What each word means in the coups that fill these seats, and what was met in reading them.

    An undrawn card leaves `max` and its like with no value, unless they `pass_over` it.
    """

    circuit: Circuit
    shape: Seats
    pass_over: bool = False
    claims: Claims | None = None  # gathered only to look for mistakes, and shared by all shapes
    doubts: dict[str, str] = field(default_factory=dict)  # such calls, and how they could pass over
    slips: list[str] = field(default_factory=list)  # why no figure can be given
    totals_read: set[Seats] = field(default_factory=set)
    seats_named: set[int] = field(default_factory=set)  # no function minds the order of a list
    scopes: dict[int, Any] = field(default_factory=dict)  # what is compiled of each, by its id

    def name(self, word: str) -> Value:
        """One of the COUP_WORDS."""
        circuit = self.circuit
        match word:
            case "player" | "banker":
                return Side(word, circuit.true)
            case "tie":
                return self.scalar("truth", circuit.equal(self._total(PLAYER), self._total(BANKER)))
            case "margin":
                lead = circuit.arithmetic("-", self._total(PLAYER), self._total(BANKER))
                return self.scalar("number", absolute(circuit, lead))
            case "size":
                return self.scalar("number", circuit.constant(len(self.shape)))
            case "cards":
                return self._cards(self.shape)
            case "first_four":
                return self._cards(FIRST_FOUR)
        raise KeyError(word)

    def attribute(self, owner: Value, word: str) -> Value:
        """What `owner.word` means."""
        if isinstance(owner, OneOf):
            *others, last = owner.options
            answer = self.attribute(last.item, word)
            for present, option in others:
                answer = chosen(self.circuit, present, self.attribute(option, word), answer)
            return answer
        if isinstance(owner, Side):
            return self._of_hand(owner.name, word)
        if isinstance(owner, Seat):
            return self._of_card(owner, word)
        if isinstance(owner, Items) and all(item.kind == "card" for _, item in owner.entries):
            if word not in _LIST_WORDS:
                hint = suggest(word, _LIST_WORDS)
                raise InputError(f"A list of cards has no {quote(word)}. {hint}")
            parts = (Entry(x, self.attribute(card, _LIST_WORDS[word])) for x, card in owner.entries)
            return Items(tuple(parts), owner.defined)
        raise InputError(
            f"{described(owner).capitalize()} has no {quote(word)}. "
            "Only hands, cards and lists of cards have attributes."
        )

    def scalar(self, kind: str, node: Node) -> Scalar:
        """A value that every coup has."""
        return Scalar(kind, node, self.circuit.true)

    def card(self, seat: int) -> Seat:
        """The card in a seat, which is undefined if this shape leaves the seat empty."""
        if seat in self.shape:
            return Seat(seat, self.circuit.true)
        # Nothing reads an undrawn card's face, so any seat that is always filled can stand in.
        return Seat(FIRST_FOUR[0], self.circuit.false)

    def _filled(self, seats: Iterable[int]) -> Seats:
        return tuple(seat for seat in seats if seat in self.shape)

    def _cards(self, seats: Iterable[int]) -> Items:
        return listing(self.circuit, [self.card(seat) for seat in self._filled(seats)])

    def _total(self, seats: Seats) -> Node:
        self.totals_read.add(seats)
        return self.circuit.leaf("total", self._filled(seats))

    def _of_hand(self, side: str, word: str) -> Value:
        circuit = self.circuit
        seats = _HANDS[side]
        first_two = seats[:2]
        match word:
            case "total":
                return self.scalar("number", self._total(seats))
            case "initial":
                return self.scalar("number", self._total(first_two))
            case "size":
                return self.scalar("number", circuit.constant(len(self._filled(seats))))
            case "natural":
                return self.scalar("truth", circuit.less(NATURAL - 1, self._total(first_two)))
            case "wins":
                opposing = self._total(_OPPONENTS[side])
                return self.scalar("truth", circuit.less(opposing, self._total(seats)))
            case "pair":
                ranks = [circuit.leaf("rank", (seat,)) for seat in first_two]
                return self.scalar("truth", circuit.equal(*ranks))
            case "first" | "second" | "third":
                seat = seats[_PLACES.index(word)]
                self.seats_named.add(seat)
                return self.card(seat)
            case "cards":
                return self._cards(seats)
            case "first_two":
                return self._cards(first_two)
        raise InputError(f"A hand has no {quote(word)}. {suggest(word, _HAND_WORDS)}")

    def _of_card(self, card: Seat, word: str) -> Scalar:
        circuit = self.circuit
        seats = (card.seat,)
        match word:
            case "value":
                return Scalar(
                    "number", circuit.leaf("total", seats), card.defined, is_card_value=True
                )
            case "rank" | "suit":
                return Scalar(word, circuit.leaf(word, seats), card.defined)
            case "color":
                suit = circuit.leaf("suit", seats)
                is_red = circuit.any(circuit.equal(suit, red) for red in _RED_SUITS)
                return Scalar("color", is_red, card.defined)
        raise InputError(f"A card has no {quote(word)}. {suggest(word, _CARD_WORDS)}")


def is_natural(node: Node) -> bool:
    """Whether a node is a hand's `.natural`."""
    if node.operation != "<":
        return False
    below, total = node.inputs
    is_initial = total.operation == "total" and total.seats in (PLAYER[:2], BANKER[:2])
    return is_initial and below.constant and below.low == NATURAL - 1


def as_list(circuit: Circuit, arguments: Sequence[Value]) -> Items:
    """One list, or several values that stand for a list of them."""
    if len(arguments) > 1:
        return listing(circuit, arguments)
    if arguments and isinstance(arguments[0], Items):
        return arguments[0]
    found = described(arguments[0]) if arguments else "nothing"
    raise InputError(f"This function takes a list, such as cards.values, not {found}.")


def _extreme(circuit: Circuit, which: str, items: Items, nodes: list[Node]) -> Node:
    """The "min" or "max" of a node for each of the items that are present."""
    if which == "max":
        neutral = circuit.constant(min((node.low for node in nodes), default=0))
    else:
        neutral = circuit.constant(max((node.high for node in nodes), default=0))
    result = neutral
    for (present, _), node in zip(items.entries, nodes, strict=True):
        result = circuit.arithmetic(which, result, circuit.choice(present, node, neutral))
    return result


def _min_or_max(which: str, circuit: Circuit, items: Items) -> Scalar:
    numbers = [item for _, item in items.entries]
    numerators, denominator = over_one_denominator(circuit, numbers)
    defined = circuit.all([items.defined, circuit.any(present for present, _ in items.entries)])
    node = _extreme(circuit, which, items, numerators)
    return Scalar("number", node, defined, denominator, is_card_value=are_card_values(numbers))


def _sum(circuit: Circuit, items: Items) -> Scalar:
    numerators, denominator = over_one_denominator(circuit, [item for _, item in items.entries])
    pairs = zip(items.entries, numerators, strict=True)
    terms = (circuit.arithmetic("*", entry.present, numerator) for entry, numerator in pairs)
    return Scalar("number", circuit.total(terms), items.defined, denominator)


def count(circuit: Circuit, items: Items, wanted: Value | None) -> Scalar:
    """Each item is tested by itself, so an undrawn card is passed over."""
    if wanted is not None:
        found = matches(circuit, items.entries, wanted)
        return Scalar("number", circuit.total(found), wanted.defined)
    counted = [
        circuit.all([present, truth(item) if item.kind == "truth" else item.defined])
        for present, item in items.entries
    ]
    return Scalar("number", circuit.total(counted), circuit.true)


def _any(circuit: Circuit, items: Items) -> Scalar:
    holding = [circuit.all([present, truth(item)]) for present, item in items.entries]
    return condition(circuit, circuit.any(holding))


def _all(circuit: Circuit, items: Items) -> Scalar:
    holding = [circuit.implies(present, truth(item)) for present, item in items.entries]
    return condition(circuit, circuit.all(holding))


def _same(circuit: Circuit, items: Items) -> Scalar:
    agreements = []
    for a, b in combinations(items.entries, 2):
        both_present = circuit.all([a.present, b.present])
        agreements.append(circuit.implies(both_present, equal(circuit, a.item, b.item)))
    return condition(circuit, circuit.all(agreements), items)


def _equal_to_earlier(circuit: Circuit, items: Items) -> list[list[Node]]:
    """For each entry, whether it equals each one before it."""
    rows = []
    for index, (present, item) in enumerate(items.entries):
        earlier = matches(circuit, items.entries[:index], item)
        rows.append([circuit.all([present, match]) for match in earlier])
    return rows


def _pattern(circuit: Circuit, items: Items) -> Scalar:
    if len(items.entries) > MOST_CARDS:
        raise InputError(f"pattern takes at most {MOST_CARDS} items, as in pattern(cards.ranks).")
    # The number of equal pairs, with the number of repeats, tells every pattern from the rest.
    earlier = _equal_to_earlier(circuit, items)
    pairs = circuit.total(match for row in earlier for match in row)
    repeats = circuit.total(circuit.any(row) for row in earlier)
    result = circuit.constant(PATTERNS.index("none"))
    for index, name in enumerate(PATTERNS[1:], 1):
        sizes = [int(size) for size in name.split("+")]
        if sum(sizes) <= len(items.entries):
            same_pairs = circuit.equal(pairs, sum(size * (size - 1) // 2 for size in sizes))
            same_repeats = circuit.equal(repeats, sum(sizes) - len(sizes))
            result = circuit.choice(circuit.all([same_pairs, same_repeats]), index, result)
    return Scalar("pattern", result, items.defined)


def _straight(circuit: Circuit, items: Items) -> Scalar:
    """Ranks run in order if none repeats, and the highest and lowest are as close as can be."""
    ace_low = []
    for _, item in items.entries:
        if not isinstance(item, Scalar) or item.kind != "rank":
            raise InputError("straight takes ranks, as in straight(first_four.ranks).")
        ace_low.append(item.node)
    ace_high = [circuit.choice(circuit.equal(rank, 0), len(RANKS), rank) for rank in ace_low]

    least_span = circuit.arithmetic("-", circuit.total(present for present, _ in items.entries), 1)
    close = []
    for ranks in (ace_low, ace_high):
        highest = _extreme(circuit, "max", items, ranks)
        lowest = _extreme(circuit, "min", items, ranks)
        close.append(circuit.equal(circuit.arithmetic("-", highest, lowest), least_span))
    repeat = circuit.any(match for row in _equal_to_earlier(circuit, items) for match in row)
    return condition(circuit, circuit.all([circuit.any(close), circuit.negation(repeat)]), items)


def lucky(circuit: Circuit, arguments: Sequence[Value], lucky_cards: LuckyCards | None) -> Scalar:
    """The product of some cards' multipliers. A card that was not drawn is not lucky."""
    if lucky_cards is None:
        raise InputError(
            "lucky needs lucky cards. In the bet file, add [lucky_cards] with how_many and "
            "multiplier."
        )
    is_one_card = len(arguments) == 1 and arguments[0].kind == "card"
    cards = listing(circuit, arguments) if is_one_card else as_list(circuit, arguments)
    certain_seats = []  # these make one leaf, which has far fewer cases than a leaf for each
    product = circuit.true
    for present, item in cards.entries:
        for picked, card in options_of(circuit, item):
            if not isinstance(card, Seat):
                raise InputError(
                    f"lucky takes cards, as in lucky(player.cards), not {described(card)}."
                )
            counts = circuit.all([present, picked, card.defined])
            if counts is circuit.true:
                certain_seats.append(card.seat)
            else:
                factor = circuit.choice(counts, circuit.lucky(lucky_cards, [card.seat]), 1)
                product = circuit.arithmetic("*", product, factor)
    product = circuit.arithmetic("*", product, circuit.lucky(lucky_cards, certain_seats))
    return Scalar("number", product, circuit.true)


OF_A_LIST: dict[str, Callable[[Circuit, Items], Scalar]] = {
    "min": partial(_min_or_max, "min"),
    "max": partial(_min_or_max, "max"),
    "sum": _sum,
    "any": _any,
    "all": _all,
    "same": _same,
    "pattern": _pattern,
    "straight": _straight,
}
FUNCTIONS = (*OF_A_LIST, "abs", "count", "lucky")
