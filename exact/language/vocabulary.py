"""The names and attributes of the bet language, for coups of one shape."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from exact.common.errors import InputError, quote, suggest
from exact.engine.deals import BANKER, FIRST_FOUR, PLAYER, Seats
from exact.game.cards import COLORS
from exact.game.tableau import NATURAL
from exact.language.circuit import Circuit, Node
from exact.language.functions import FUNCTIONS, listing
from exact.language.values import Items, Scalar, Seat, Side, Value, described

_HANDS = {"player": PLAYER, "banker": BANKER}
_CARD_WORDS = ("value", "rank", "suit", "color")


def _looked_up(word: str, words: Mapping[str, Callable[[], Value]], complaint: str) -> Value:
    if word not in words:
        raise InputError(f"{complaint} {quote(word)}. {suggest(word, words)}")
    return words[word]()


@dataclass(frozen=True)
class Vocabulary:
    """What each word means in the coups that fill these seats."""

    circuit: Circuit
    shape: Seats

    def name(self, word: str) -> Value:
        if word in FUNCTIONS:
            raise InputError(f"{word} is a function. Give it something in brackets: {word}(...).")
        circuit = self.circuit
        totals = [self._total(hand) for hand in _HANDS.values()]
        words: dict[str, Callable[[], Value]] = {
            "player": lambda: Side("player", circuit.true),
            "banker": lambda: Side("banker", circuit.true),
            "tie": lambda: self.scalar("truth", circuit.equal(*totals)),
            "margin": lambda: FUNCTIONS["abs"](
                circuit, [self.scalar("number", circuit.arithmetic("-", *totals))]
            ),
            "size": lambda: self.scalar("number", circuit.constant(len(self.shape))),
            "cards": lambda: self._cards(self.shape),
            "first_four": lambda: self._cards(FIRST_FOUR),
        }
        return _looked_up(word, words, "Unknown name")

    def attribute(self, owner: Value, word: str) -> Value:
        if isinstance(owner, Side):
            return self._of_hand(owner.name, word)
        if isinstance(owner, Seat):
            return self._of_card(owner, word)
        if isinstance(owner, Items) and all(isinstance(card, Seat) for _, card in owner.entries):
            plurals = [each + "s" for each in _CARD_WORDS]
            if word not in plurals:
                raise InputError(f"A list of cards has no {quote(word)}. {suggest(word, plurals)}")
            entries = ((there, self.attribute(card, word[:-1])) for there, card in owner.entries)
            return Items(tuple(entries), owner.defined)
        raise InputError(
            f"{described(owner).capitalize()} has no {quote(word)}. "
            "Only hands, cards and lists of cards have attributes."
        )

    def scalar(self, kind: str, node: Node) -> Scalar:
        return Scalar(kind, node, self.circuit.true)

    def card(self, seat: int) -> Seat:
        if seat in self.shape:
            return Seat(seat, self.circuit.true)
        # Nothing reads an undrawn card's face, so any seat that is always filled can stand in.
        return Seat(FIRST_FOUR[0], self.circuit.false)

    def _cards(self, seats: Iterable[int]) -> Items:
        return listing(self.circuit, [self.card(seat) for seat in seats if seat in self.shape])

    def _total(self, seats: Seats) -> Node:
        return self.circuit.leaf("total", tuple(seat for seat in seats if seat in self.shape))

    def _of_hand(self, side: str, word: str) -> Value:
        circuit, seats = self.circuit, _HANDS[side]
        other = BANKER if seats == PLAYER else PLAYER
        total, initial = self._total(seats), self._total(seats[:2])
        ranks = [circuit.leaf("rank", (seat,)) for seat in seats[:2]]
        words: dict[str, Callable[[], Value]] = {
            "total": lambda: self.scalar("number", total),
            "initial": lambda: self.scalar("number", initial),
            "size": lambda: self.scalar("number", circuit.constant(len(total.seats))),
            "natural": lambda: self.scalar("truth", circuit.less(NATURAL - 1, initial)),
            "wins": lambda: self.scalar("truth", circuit.less(self._total(other), total)),
            "pair": lambda: self.scalar("truth", circuit.equal(*ranks)),
            "first": lambda: self.card(seats[0]),
            "second": lambda: self.card(seats[1]),
            "third": lambda: self.card(seats[2]),
            "cards": lambda: self._cards(seats),
            "first_two": lambda: self._cards(seats[:2]),
        }
        return _looked_up(word, words, "A hand has no")

    def _of_card(self, card: Seat, word: str) -> Scalar:
        if word not in _CARD_WORDS:
            raise InputError(f"A card has no {quote(word)}. {suggest(word, _CARD_WORDS)}")
        circuit, seats = self.circuit, (card.seat,)
        if word == "value":
            return Scalar("number", circuit.leaf("total", seats), card.defined)
        if word == "color":
            reds = [suit for suit, color in enumerate(COLORS) if color == "red"]
            red = circuit.any(circuit.equal(circuit.leaf("suit", seats), suit) for suit in reds)
            return Scalar("color", red, card.defined)
        return Scalar(word, circuit.leaf(word, seats), card.defined)
