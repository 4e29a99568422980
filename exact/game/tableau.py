"""The drawing rules. They stand here and nowhere else."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from exact.common.errors import InputError, argument, located, quote
from exact.common.numbers import whole
from exact.common.toml_file import FilePath, Section, read_toml
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.game.cards import Card, parse_card

NATURAL = 8  # a two-card total of this or more ends the coup
TOTALS = range(NATURAL)  # the two-card totals on which there is a choice
VALUES = range(10)

_BANKER_DRAWS_AGAINST = (
    frozenset(VALUES),
    frozenset(VALUES),
    frozenset(VALUES),
    frozenset(VALUES) - {8},
    frozenset(range(2, 8)),
    frozenset(range(4, 8)),
    frozenset(range(6, 8)),
    frozenset[int](),
)

_LISTS_OF_TOTALS = ("player_draws_on", "banker_draws_when_player_stands")
_ROWS = "banker_draws_against"
_FILE_KEYS = (*_LISTS_OF_TOTALS, "player_starts_with", _ROWS)


@dataclass(frozen=True, kw_only=True)
class Tableau(Shown):
    """Who draws a third card. `Tableau()` is punto banco.

    `player_draws_on` and `banker_draws_when_player_stands` are sets of two-card totals. For each of
    Banker's totals, 0 to 7, `banker_draws_against` has the values of Player's third card against
    which Banker draws. `player_starts_with` is Player's first card when that is printed on the
    table, as in 7 Up: a rank with no suit, or 0. A coup then takes one card fewer from the shoe.

    >>> Tableau(player_draws_on={0, 1, 2, 3, 4}).player_draws(5)
    False
    """

    player_draws_on: frozenset[int] = frozenset(range(6))
    banker_draws_when_player_stands: frozenset[int] = frozenset(range(6))
    banker_draws_against: tuple[frozenset[int], ...] = _BANKER_DRAWS_AGAINST
    player_starts_with: Card | None = None

    _json = ("*_as_in_a_file",)

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        for name in _LISTS_OF_TOTALS:
            settle(name, _numbers(getattr(self, name), name, TOTALS))
        rows = self.banker_draws_against
        if not isinstance(rows, tuple | list) or len(rows) != len(TOTALS):
            raise InputError("banker_draws_against needs a list of 8 rows: one for each total 0-7.")
        settle(_ROWS, tuple(_numbers(row, _ROWS, VALUES) for row in rows))
        if self.player_starts_with is not None:
            settle("player_starts_with", starting_card(self.player_starts_with))

    @classmethod
    def load(cls, path: FilePath) -> Tableau:
        """Read a TOML file with the same keys. Whatever it leaves out is as in punto banco."""
        file = read_toml(path)
        file.allow(_FILE_KEYS)
        tableau = cls(banker_draws_against=_read_rows(file.section(_ROWS)))
        for key, value in file.data.items():
            with file.at(key):
                tableau = tableau if key == _ROWS else replace(tableau, **{key: value})
        return tableau

    def player_draws(self, total: int) -> bool:
        """Whether Player draws on a two-card total, when neither hand is a natural."""
        return total in self.player_draws_on

    def banker_draws(self, total: int, player_third: int | None) -> bool:
        """Whether Banker draws, when neither hand is a natural.

        `total` is Banker's two-card total, and `player_third` the value of Player's third card, or
        None if Player stood.

        >>> Tableau().banker_draws(3, 8), Tableau().banker_draws(5, None)
        (False, True)
        """
        if player_third is None:
            return total in self.banker_draws_when_player_stands
        return total < NATURAL and player_third in self.banker_draws_against[total]

    @property
    def _variant(self) -> Tableau | None:
        """For a result's JSON, in which punto banco goes without saying."""
        return None if self == PUNTO_BANCO else self

    @property
    def _as_in_a_file(self) -> dict[str, Any]:
        keys: dict[str, Any] = {name: sorted(getattr(self, name)) for name in _LISTS_OF_TOTALS}
        keys[_ROWS] = dict(enumerate(map(sorted, self.banker_draws_against)))
        if self.player_starts_with:
            keys["player_starts_with"] = str(self.player_starts_with)
        return keys

    def _report(self) -> Report:
        facts = {
            "Rules": tableau_text(self),
            "Naturals": "a two-card 8 or 9 on either side ends the coup",
            "Player": player_rule_text(self),
        }
        chart = drawing_chart(self)
        return Report("The tableau", facts, [chart, by_third_card(self)], flat=chart)


def starting_card(card: object) -> Card:
    """Read the value of `player_starts_with`."""
    with located("player_starts_with"):
        found = parse_card(card)
    if found.suit:
        raise InputError(
            f"player_starts_with is {quote(str(found))}, but a card from outside the shoe has no "
            f"suit. Write {quote(found.rank)}."
        )
    return found


def _numbers(numbers: object, name: str, allowed: range) -> frozenset[int]:
    if not isinstance(numbers, Iterable) or isinstance(numbers, str | dict):
        raise InputError(f"{name} is {quote(numbers)}. Write a list, such as [0, 1, 2].")
    return frozenset(whole(each, f"An entry of {name}", 0, allowed[-1]) for each in numbers)


def _read_rows(section: Section) -> tuple[frozenset[int], ...]:
    """Punto banco's rows, with those that a file's [banker_draws_against] changes."""
    rows = list(_BANKER_DRAWS_AGAINST)
    for key, values in section.data.items():
        with section.at(key):
            if key in _FILE_KEYS:
                raise InputError(f"move {key} above the line [banker_draws_against].")
            if key not in map(str, TOTALS):
                raise InputError(f"{quote(key)} is not a total Banker can draw on. Use 0 to 7.")
            rows[int(key)] = _numbers(values, f"the row for {key}", VALUES)
    return tuple(rows)


PUNTO_BANCO = Tableau()

TableauLike = Tableau | FilePath | None


def as_tableau(tableau: TableauLike) -> Tableau:
    """The tableau that a public function was given: itself, a file, or punto banco."""
    if tableau is None:
        return PUNTO_BANCO
    if isinstance(tableau, Tableau):
        return tableau
    if not isinstance(tableau, str | os.PathLike):
        raise InputError(
            f"{argument('tableau')} is {quote(tableau)}, which is not the path of a file. "
            "Give a path, or a Tableau."
        )
    return Tableau.load(tableau)


def spans(numbers: Iterable[int]) -> str:
    """Numbers as text, with each run of them shortened.

    >>> spans({0, 1, 2, 3, 7, 9})
    '0-3, 7, 9'
    """
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    texts = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return ", ".join(texts) or "nothing"


THIRD_CARDS = (*VALUES, None)
THIRD_CARD_COLUMNS = [*map(str, VALUES), "Stood"]


def drawing_chart(rules: Tableau) -> Table:
    """What Banker does on each total, against each third card."""
    rows = [
        [str(total), *("D" if rules.banker_draws(total, third) else "S" for third in THIRD_CARDS)]
        for total in TOTALS
    ]
    return Table(
        title="Banker, by two-card total and the value of Player's third card",
        columns=["Banker", *THIRD_CARD_COLUMNS],
        rows=rows,
        note="D: draws. S: stands. The last column is for when Player stood.",
    )


def player_rule_text(rules: Tableau) -> str:
    stands_on = set(TOTALS) - rules.player_draws_on
    return f"draws on {spans(rules.player_draws_on)} and stands on {spans(stands_on)}"


def by_third_card(rules: Tableau) -> Table:
    rows = []
    for label, third in zip(THIRD_CARD_COLUMNS, THIRD_CARDS, strict=True):
        draws_on = [total for total in TOTALS if rules.banker_draws(total, third)]
        rows.append([label, spans(draws_on)])
    columns = ["Player's third card", "Banker draws on"]
    return Table("The same, by Player's third card", columns, rows)


def tableau_text(tableau: Tableau) -> str:
    """The rules, as their departures from punto banco."""
    changes = []
    if tableau.player_starts_with is not None:
        changes.append(f"Player's first card is {tableau.player_starts_with}, not from the shoe")
    if tableau.player_draws_on != PUNTO_BANCO.player_draws_on:
        changes.append(f"Player draws on {spans(tableau.player_draws_on)}")
    stood = tableau.banker_draws_when_player_stands
    if stood != PUNTO_BANCO.banker_draws_when_player_stands:
        changes.append(f"when Player stands, Banker draws on {spans(stood)}")
    for total, against in enumerate(tableau.banker_draws_against):
        if against != PUNTO_BANCO.banker_draws_against[total]:
            changes.append(f"on {total} Banker draws against {spans(against)}")
    return f"punto banco, except that {'; '.join(changes)}" if changes else "punto banco"
