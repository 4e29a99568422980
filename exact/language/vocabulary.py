"""The names and attributes of the bet language, for coups of one shape."""

from collections.abc import Iterable
from dataclasses import dataclass

from exact.common.errors import InputError, quote, suggest
from exact.engine.deals import BANKER, FIRST_FOUR, PLAYER, Seats
from exact.game.cards import COLORS
from exact.game.tableau import NATURAL
from exact.language.choosing import of_each_option
from exact.language.circuit import Circuit, Node
from exact.language.quantities import absolute
from exact.language.values import Entry, Items, OneOf, Scalar, Seat, Side, Value, described, listing

COUP_WORDS = ("player", "banker", "tie", "margin", "size", "cards", "first_four")

_PLACES = ("first", "second", "third")
_HAND_FACTS = ("total", "initial", "size", "natural", "wins", "pair")
_HAND_WORDS = (*_HAND_FACTS, *_PLACES, "cards", "first_two")
_CARD_WORDS = ("value", "rank", "suit", "color")
_LIST_WORDS = {f"{word}s": word for word in _CARD_WORDS}
_HANDS = {"player": PLAYER, "banker": BANKER}
_OPPONENTS = {"player": BANKER, "banker": PLAYER}
_RED_SUITS = [suit for suit, color in enumerate(COLORS) if color == "red"]


@dataclass(frozen=True)
class Vocabulary:
    """What each word means in the coups that fill these seats."""

    circuit: Circuit
    shape: Seats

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
            return of_each_option(self.circuit, owner, lambda option: self.attribute(option, word))
        if isinstance(owner, Side):
            return self._of_hand(owner.name, word)
        if isinstance(owner, Seat):
            return self._of_card(owner, word)
        if isinstance(owner, Items) and all(item.kind == "card" for _, item in owner.entries):
            return self._of_cards(owner, word)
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
                return self.card(seats[_PLACES.index(word)])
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
                return Scalar("number", circuit.leaf("total", seats), card.defined)
            case "rank" | "suit":
                return Scalar(word, circuit.leaf(word, seats), card.defined)
            case "color":
                suit = circuit.leaf("suit", seats)
                is_red = circuit.any(circuit.equal(suit, red) for red in _RED_SUITS)
                return Scalar("color", is_red, card.defined)
        raise InputError(f"A card has no {quote(word)}. {suggest(word, _CARD_WORDS)}")

    def _of_cards(self, cards: Items, word: str) -> Items:
        if word not in _LIST_WORDS:
            raise InputError(f"A list of cards has no {quote(word)}. {suggest(word, _LIST_WORDS)}")
        entries = []
        for present, card in cards.entries:
            entries.append(Entry(present, self.attribute(card, _LIST_WORDS[word])))
        return Items(tuple(entries), cards.defined)
