"""The drawing rules. They stand here and nowhere else."""

from collections.abc import Iterable
from dataclasses import dataclass

from exact.common.errors import InputError, quote
from exact.common.numbers import whole
from exact.common.shown import Shown
from exact.common.toml_file import FilePath, read_toml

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


def _numbers(numbers: object, name: str, allowed: range) -> frozenset[int]:
    if not isinstance(numbers, Iterable) or isinstance(numbers, str | dict):
        raise InputError(f"{name} is {quote(numbers)}. Write a list, such as [0, 1, 2].")
    return frozenset(whole(each, f"An entry of {name}", 0, allowed[-1]) for each in numbers)


@dataclass(frozen=True, kw_only=True)
class Tableau(Shown):
    """Who draws a third card. `Tableau()` is punto banco.

    `banker_draws_against[total]` holds the values of Player's third card against which Banker
    draws on that two-card total, 0 to 7.

    >>> Tableau().banker_draws(3, 8), Tableau().banker_draws(5, None)
    (False, True)
    """

    player_draws_on: frozenset[int] = frozenset(range(6))
    banker_draws_when_player_stands: frozenset[int] = frozenset(range(6))
    banker_draws_against: tuple[frozenset[int], ...] = _BANKER_DRAWS_AGAINST

    def __post_init__(self) -> None:
        for name in ("player_draws_on", "banker_draws_when_player_stands"):
            object.__setattr__(self, name, _numbers(getattr(self, name), name, TOTALS))
        rows = self.banker_draws_against
        if not isinstance(rows, tuple | list) or len(rows) != len(TOTALS):
            raise InputError("banker_draws_against needs a list of 8 rows: one for each total 0-7.")
        checked = tuple(_numbers(row, "banker_draws_against", VALUES) for row in rows)
        object.__setattr__(self, "banker_draws_against", checked)

    @classmethod
    def load(cls, path: FilePath) -> "Tableau":
        """Read a tableau file. Whatever it leaves out is as in punto banco."""
        file = read_toml(path)
        lists = ("player_draws_on", "banker_draws_when_player_stands")
        file.allow([*lists, "banker_draws_against"])
        given = {}
        for name in lists:
            with file.at(name):
                given[name] = _numbers(file.data.get(name, getattr(cls, name)), name, TOTALS)
        rows = list(_BANKER_DRAWS_AGAINST)
        against = file.section("banker_draws_against")
        for key, values in against.data.items():
            with against.at(key):
                if key in lists:
                    raise InputError(f"move {key} above the line [banker_draws_against].")
                if key not in map(str, TOTALS):
                    raise InputError(f"{quote(key)} is not a total Banker can draw on. Use 0 to 7.")
                rows[int(key)] = _numbers(values, f"the row for {key}", VALUES)
        return cls(**given, banker_draws_against=tuple(rows))

    def player_draws(self, total: int) -> bool:
        """Whether Player draws on this two-card total, when neither hand is a natural."""
        return total in self.player_draws_on

    def banker_draws(self, total: int, player_third: int | None) -> bool:
        """Whether Banker draws, given the value of Player's third card (None if Player stood)."""
        if player_third is None:
            return total in self.banker_draws_when_player_stands
        return total < NATURAL and player_third in self.banker_draws_against[total]


PUNTO_BANCO = Tableau()

TableauLike = Tableau | FilePath | None


def as_tableau(tableau: TableauLike) -> Tableau:
    """The tableau that a public function was given: itself, a file, or punto banco."""
    if tableau is None:
        return PUNTO_BANCO
    return tableau if isinstance(tableau, Tableau) else Tableau.load(tableau)


def spans(numbers: Iterable[int]) -> str:
    """
    >>> spans({0, 1, 2, 3, 7, 9})
    '0-3, 7, 9'
    """
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs) or "nothing"
