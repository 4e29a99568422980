"""Columns that look like results or totals, but which the audit does not check."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from exact.common.errors import quote
from exact.game.coup import total_of
from exact.logs.headings import heading_role, is_of_something_else, words_of
from exact.logs.log_words import mostly, read_total, read_winner
from exact.logs.logged_coup import LoggedCoup
from exact.logs.roles import SIDES
from exact.logs.section import Section
from exact.logs.wagers.candidates import candidates_in
from exact.reading.columns import column_advice

_OF_TOTALS = re.compile(r"scores?|totals?|points?|pts")
_OF_MONEY = re.compile(r"won|wins?|lost|loss|profit|amount|money|balance|cards|hands|rounds")
_FEWEST = 4  # the coups with which a column must agree to be taken for their totals
_FEWEST_FOR_CODES = 20  # a column follows the winners of fewer coups by chance too often


def _unchecked_results(section: Section, unused: dict[str, int]) -> Iterator[str]:
    for name, place in unused.items():
        cells = section.layout.body.column(place)
        words = [cell for cell in cells if cell.upper() != "T"]  # which is also a card
        if mostly(read_winner, words):
            yield (
                f"Winners were not checked, though {quote(name)} looks like results. "
                f"If it is, give {column_advice(result=name)}."
            )
        elif heading_role(name) == "result" and not any(candidates_in(section.layout.body, place)):
            yield f"Winners were not checked: {quote(name)} does not hold Player, Banker or Tie."


def _follows_the_winner(name: str, sample: list[LoggedCoup]) -> bool:
    """Whether a column is a code or a flag that nearly always tells Player's wins from Banker's."""
    leads_by_cell: dict[str, Counter[bool]] = defaultdict(Counter)
    for coup in sample:
        if lead := total_of(coup.player) - total_of(coup.banker):
            leads_by_cell[coup.carried.get(name, "")][lead > 0] += 1
    decided = sum(leads.total() for leads in leads_by_cell.values())
    if decided < _FEWEST_FOR_CODES or len(leads_by_cell) > 3:
        return False
    foretold = sum(max(leads.values()) for leads in leads_by_cell.values())
    sides = {leads.most_common(1)[0][0] for leads in leads_by_cell.values()}
    return len(sides) == 2 and foretold >= 0.9 * decided


def _coded_results(names: list[str], sample: list[LoggedCoup]) -> Iterator[str]:
    for name in names:
        if _follows_the_winner(name, sample):
            yield (
                f"Winners were not checked, though {quote(name)} seems to stand for them. "
                "To have them checked, add a column that holds Player, Banker or Tie."
            )


def _agrees_with_totals(name: str, side: str, sample: list[LoggedCoup]) -> bool:
    totals = [total_of(getattr(coup, side)) for coup in sample]
    logged = [read_total(coup.carried.get(name, "")) for coup in sample]
    agreed = [total for total, claim in zip(totals, logged, strict=True) if total == claim]
    return len(agreed) >= max(_FEWEST, 0.6 * len(sample)) and len(set(agreed)) > 1


def _is_named_for_totals(name: str) -> bool:
    words = words_of(name)
    return any(map(_OF_TOTALS.fullmatch, words)) and not any(map(_OF_MONEY.fullmatch, words))


def _unchecked_totals(
    sides: list[str], names: list[str], sample: list[LoggedCoup]
) -> Iterator[str]:
    agreeing = {
        f"{side}_total": name
        for side in sides
        for name in reversed(names)
        if _agrees_with_totals(name, side, sample)
    }
    if agreeing:
        which = " and ".join(map(quote, agreeing.values()))
        yield (
            f"Totals were not checked, though they seem to be in {which}. "
            f"If so, give {column_advice(**agreeing)}."
        )
    for name in filter(_is_named_for_totals, names):
        advice = column_advice(**{f"{side}_total": "..." for side in sides})
        yield (
            f"Totals were not checked, though {quote(name)} may hold them. "
            f"If a column has one side's total, name it: {advice}"
        )


def unchecked_claims(section: Section, sample: list[LoggedCoup]) -> list[str]:
    """At most one warning about results, and one about totals. None if the user chose so."""
    layout = section.layout
    unused = {
        name: place
        for name, place in layout.unused().items()
        if layout.body.column(place) and not is_of_something_else(name)
    }

    def is_open(role: str) -> bool:
        return not layout.columns(role) and role not in layout.asked

    warnings = []
    if is_open("result"):
        doubts = [*_unchecked_results(section, unused), *_coded_results(list(unused), sample)]
        warnings += doubts[:1]
    if sides := [side for side in SIDES if is_open(f"{side}_total")]:
        warnings += list(_unchecked_totals(sides, list(unused), sample))[:1]
    return warnings
