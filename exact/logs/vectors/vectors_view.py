"""Test cases, laid out as a hand log that `track` reads."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.bets.bet import bet_names
from exact.common.numbers import decimal_text
from exact.common.sequences import unique
from exact.display.cells import one_line
from exact.display.json_format import JsonRows, json_text
from exact.display.report import Column, Field, Listing, Report
from exact.game import inputs
from exact.game.cards import cards_text
from exact.logs.vectors.vectors import Vector, Vectors, runs_of
from exact.logs.wagers.money import money_text
from exact.pricing.shoes.priced import PricingOptions
from exact.pricing.shoes.row_figures import pays_facts

_NOTE = (
    "Each bet's column has its exact net for a stake of 1, with any fee on top. "
    "A bet that is not offered nets 0."
)


def _net_text(net: Fraction, digits: int | None) -> str:
    return money_text(net) if digits is None else decimal_text(net, digits)


def _luck_texts(vector: Vector) -> dict[tuple[str, str], str]:
    """By the bet's key and the kind of luck, text such as "die=6" or "Ks=5 3h=2"."""
    texts = {}
    for key, draws in vector.draws.items():
        texts[key, "draws"] = " ".join(f"{name}={money_text(x)}" for name, x in draws.items())
    for key, cards in vector.lucky_cards.items():
        texts[key, "lucky_cards"] = " ".join(f"{card}={x}" for card, x in cards.items())
    return texts


def _bet_data(vector: Vector, key: str) -> dict[str, Any]:
    data: dict[str, Any] = {"net": vector.nets[key]}
    if key in vector.draws:
        data["draws"] = vector.draws[key]
    if key in vector.lucky_cards:
        cards = vector.lucky_cards[key].items()
        data["lucky_cards"] = [{"card": str(card), "multiplier": x} for card, x in cards]
    return data


def _hand_data(vector: Vector) -> dict[str, Any]:
    coup = vector.coup
    return {
        "shoe": vector.shoe,
        "coup": vector.number,
        "case": vector.case,
        "player_cards": list(map(str, coup.player.cards)),
        "banker_cards": list(map(str, coup.banker.cards)),
        "player_total": coup.player.total,
        "banker_total": coup.banker.total,
        "winner": coup.winner,
        "shoe_order": cards_text(coup.from_shoe),
    }


@dataclass(frozen=True)
class _VectorRows:
    names: dict[str, str]  # of the bets, by key
    vectors: list[Vector]

    def __len__(self) -> int:
        return len(self.vectors)

    def columns(self, digits: int | None) -> list[Column]:
        vectors = self.vectors
        found = [Column(("", "Shoe"), True, [str(each.shoe) for each in vectors])]
        if vectors[0].case:
            found.append(Column(("", "Case"), False, [one_line(each.case) for each in vectors]))
        else:
            found.append(Column(("", "Coup"), True, [str(each.number) for each in vectors]))
        found += [
            Column(("Player", "cards"), False, [str(each.coup.player) for each in vectors]),
            Column(("Banker", "cards"), False, [str(each.coup.banker) for each in vectors]),
            Column(("Won", "by"), False, [each.coup.winner[0].upper() for each in vectors]),
        ]
        for key in vectors[0].nets:
            nets = [_net_text(each.nets[key], digits) for each in vectors]
            found.append(Column((one_line(self.names[key]), "net"), True, nets))
        for (key, kind), texts in self._luck_columns().items():
            heading = one_line(self.names[key]), kind.replace("_", " ")
            found.append(Column(heading, False, texts))
        return found

    def _luck_columns(self) -> dict[tuple[str, str], list[str]]:
        by_row = list(map(_luck_texts, self.vectors))
        return {column: [row[column] for row in by_row] for column in by_row[0]}

    def fields(self, digits: int | None) -> list[Field]:
        hands = list(map(_hand_data, self.vectors))
        found = []
        for name, first in hands[0].items():
            cells = [hand[name] for hand in hands]
            if isinstance(first, list):
                cells = list(map(" ".join, cells))
            heading = "result" if name == "winner" else name
            found.append(Field(heading, "number" if isinstance(first, int) else "text", cells))
        found += self._net_fields([field.name for field in found], digits)
        for (key, kind), texts in self._luck_columns().items():
            found.append(Field(f"{key}_{kind}", "text", texts))
        return found

    def _net_fields(self, taken: list[str], digits: int | None) -> list[Field]:
        """Each bet's net as a decimal, then each as a fraction."""
        keys = list(self.vectors[0].nets)
        decimals, fractions = [], []
        for key, name in zip(keys, unique(keys, taken), strict=True):
            nets = [each.nets[key] for each in self.vectors]
            values = [float(net) if digits is None else decimal_text(net, digits) for net in nets]
            texts = [f"{net.numerator}/{net.denominator}" for net in nets]
            decimals.append(Field(name, "number", values))
            fractions.append(Field(f"{name}_exact", "fraction", texts))
        return decimals + fractions

    def json_objects(self, digits: int | None) -> list[str]:
        objects = []
        for vector in self.vectors:
            bets = {key: _bet_data(vector, key) for key in vector.nets}
            objects.append(json_text(_hand_data(vector) | {"bets": bets}, digits))
        return objects


def vectors_report(cases: Vectors) -> Report:
    game = PricingOptions(tuple(cases.bets.values()), cases.shoe.replacement, cases.tableau)
    facts = inputs.facts(cases.shoe, cases.tableau) | pays_facts(game) | {"Seed": str(cases.seed)}
    data = inputs.data(cases.shoe, cases.tableau) | {"seed": cases.seed}
    chunks = (_VectorRows(bet_names(cases.bets), run) for run in runs_of(cases))
    data["coups"] = JsonRows(lambda digits: (rows.json_objects(digits) for rows in chunks))
    data["warnings"] = cases.warnings
    return Report(
        "Test cases", facts, [Listing("Coups", chunks, _NOTE)], (), cases.warnings, data=data
    )
