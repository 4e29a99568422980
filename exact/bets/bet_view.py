"""A bet and its pay table."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exact.bets.bet import Bet, scope_of
from exact.bets.line import Line
from exact.bets.pays import pay_text
from exact.common.numbers import exact_text, fraction_text
from exact.common.sequences import unique
from exact.display.cells import Cell, percent
from exact.display.report import Report, Table
from exact.language.scope import Draw, LuckyCards

_MOST_PLACES = 30  # as many as a number can be written with
_BRIEF = 30  # letters, of all a bet's expressions for its wins

_PAID = {"highest": "the highest of the lines that hold", "all": "all the lines that hold"}


def number_text(number: Fraction) -> str:
    """A number that a user gave, with nothing rounded away."""
    return exact_text(number, _MOST_PLACES)


def share_text(share: Fraction) -> str:
    text = number_text(100 * share)
    return fraction_text(share) if "/" in text else f"{text}%"


def bet_names(bets: Mapping[str, Bet]) -> dict[str, str]:
    """What tables call each bet, by its key. Bets that share a name are numbered."""
    return dict(zip(bets, unique(bet.name for bet in bets.values()), strict=True))


def line_pay_text(line: Line) -> str:
    return f"wins {line.wins}" if line.pays is None else pay_text(line.pays)


def pays_text(bet: Bet) -> str:
    """The pays of the lines that may win, in brief, with the parameters and the fee."""
    parts = [_winning_pays(bet)]
    parts += [f"{name} = {number_text(value)}" for name, value in bet.parameters.items()]
    if bet.fee:
        parts.append(f"{share_text(bet.fee)} fee")
    return "; ".join(filter(None, parts))


def _winning_pays(bet: Bet) -> str:
    pays = [line_pay_text(line) for line in bet.lines if line.pays is None or line.pays > 0]
    if sum(len(line.wins or "") for line in bet.lines) > _BRIEF:
        fixed = [pay_text(line.pays) for line in bet.lines if line.pays and line.pays > 0]
        return f"{_pay_list(fixed)}, and pays that vary" if fixed else "varies"
    return _pay_list(pays)


def _pay_list(pays: list[str]) -> str:
    for ending in (" to 1", " for 1"):
        if pays and all(pay.endswith(ending) for pay in pays):
            return ", ".join(pay.removesuffix(ending) for pay in pays) + ending
    return ", ".join(pays)


def bet_facts(bet: Bet) -> dict[str, str]:
    """What heads a report on one bet. What most bets have in common goes without saying."""
    facts = {
        "Rule": bet.rule,
        "Also called": ", ".join(bet.also_called),
        "Pay table": bet.pay_table,
        "Paid": _PAID.get(bet.paid),
        "Offered when": bet.offered_when,
    }
    if bet.fee:
        facts["Fee"] = f"{share_text(bet.fee)} of the stake, on top of it and never returned"
    if bet.player_starts_with:
        facts["Game"] = f"Player starts with a {bet.player_starts_with} from outside the shoe"
    return {name: text for name, text in facts.items() if text}


def conditions_table(bet: Bet) -> Table:
    rows = [[line.name, line_pay_text(line), line.when] for line in bet.lines]
    return Table("Pay table", ["Line", "Pays", "When"], rows)


def _draws(bet: Bet) -> dict[str, Draw]:
    scope = scope_of(bet)
    draws = {draw.name: draw for draw in scope.draws}
    if scope.lucky_cards:
        draws["Lucky cards"] = scope.lucky_cards.how_many
        draws["Each one's multiplier"] = scope.lucky_cards.multiplier
    return draws


def _chances(draw: Draw) -> dict[Fraction, Fraction]:
    total = sum(draw.weights)
    pairs = zip(draw.values, draw.weights, strict=True)
    return {value: Fraction(weight, total) for value, weight in pairs}


def names_table(bet: Bet, but_for: str | None = None) -> list[Table]:
    """The parameters and defines that the lines may read, if there are any."""
    names = {name: number_text(value) for name, value in bet.parameters.items()}
    names |= dict(scope_of(bet).defines)
    rows = [[name, meaning] for name, meaning in names.items() if name != but_for]
    return [Table("Parameters and definitions", ["Name", "Stands for"], rows)] if rows else []


def draws_table(bet: Bet) -> list[Table]:
    """The draws and lucky cards, if there are any."""
    rows: list[list[Cell]] = []
    for name, draw in _draws(bet).items():
        for value, chance in _chances(draw).items():
            rows.append([f"{name}: {number_text(value)}", percent(chance)])
    note = "Each draw is made once a coup, apart from the cards."
    if scope_of(bet).lucky_cards:
        note += (
            " The lucky cards are different cards of a separate deck, each with its own "
            "multiplier. lucky(...) is the product of the multipliers of the cards in a list."
        )
    return [Table("Draws", ["Draw", "Probability"], rows, note)] if rows else []


def _draw_data(draw: Draw) -> list[dict[str, Fraction]]:
    return [{"result": value, "probability": chance} for value, chance in _chances(draw).items()]


def _lucky_data(lucky: LuckyCards | None) -> dict[str, Any] | None:
    if lucky is None:
        return None
    return {"how_many": _draw_data(lucky.how_many), "multiplier": _draw_data(lucky.multiplier)}


def _line_data(line: Line) -> dict[str, Any]:
    return {"name": line.name, "when": line.when, "pays": line.pays, "wins": line.wins}


def bet_data(bet: Bet) -> dict[str, Any]:
    """The keys are those of a bet file."""
    scope = scope_of(bet)
    start = bet.player_starts_with
    return {
        "name": bet.name,
        "rule": bet.rule,
        "also_called": bet.also_called,
        "paid": bet.paid,
        "fee": bet.fee,
        "offered_when": bet.offered_when,
        "player_starts_with": str(start) if start else None,
        "parameters": bet.parameters,
        "define": dict(scope.defines),
        "random": {draw.name: _draw_data(draw) for draw in scope.draws},
        "lucky_cards": _lucky_data(scope.lucky_cards),
        "lines": [_line_data(line) for line in bet.lines],
        "pay_table": bet.pay_table,
        "pay_tables": dict(bet.pay_tables),
    }


def bet_report(shown: Bet) -> Report:
    others = [f"{name}: {', '.join(map(pay_text, pays))}." for name, pays in shown.pay_tables]
    notes = [f"Pay table {other}" for other in others]
    lines = conditions_table(shown)
    tables = [lines, *names_table(shown), *draws_table(shown)]
    return Report(shown.name, bet_facts(shown), tables, notes, flat=lines, data=bet_data(shown))
