"""Choosing the order of a log's cards by the evidence, and noticing a log that is misread."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from exact.common.errors import InputError, argument, listed
from exact.game.tableau import Tableau
from exact.logs.card_orders import CARD_ORDERS, Dealing
from exact.logs.logged_coup import LoggedCoup
from exact.logs.roles import ROLES
from exact.logs.row_reader import CLAIMS
from exact.logs.section import Section
from exact.reading.columns import column_advice

_FEWEST = 3  # fewer coups than this show nothing about a layout
_SAMPLED_SECTIONS = 20


@dataclass(frozen=True)
class Reading:
    """`evidence` ends the phrase on the cards' order. `misread` is a warning, or is empty."""

    dealing: Dealing
    sample: list[LoggedCoup]
    evidence: str
    misread: str


@dataclass(frozen=True)
class _Trial:
    """The first coups under one reading, and the places among them of those that fail."""

    dealing: Dealing
    coups: list[LoggedCoup]
    failed: set[int]

    def clearly_beats(self, other: "_Trial") -> bool:
        """Dirty logs fail under every reading, so only the coups on which two differ count."""
        mended, broken = other.failed - self.failed, self.failed - other.failed
        return len(mended) >= _FEWEST * (len(broken) + 1)


def _judged(coups: list[LoggedCoup], dealing: Dealing) -> _Trial:
    failed = {at for at, coup in enumerate(coups) if dealing.referee.faults(coup)}
    return _Trial(dealing, coups, failed)


def _tried(sections: Sequence[Section], tableau: Tableau, order: str) -> _Trial:
    dealing = Dealing(tableau, order)
    coups = [coup for section in sections for coup in section.sample(dealing)]
    return _judged(coups, dealing)


def _swapped(coup: LoggedCoup) -> LoggedCoup:
    return replace(coup, player=coup.banker, banker=coup.player)


def _is_sorted(coups: list[LoggedCoup]) -> bool:
    """Whether every hand is in order of value, with tens first or last."""
    hands = [[card.value for card in hand] for coup in coups for hand in (coup.player, coup.banker)]
    for ten in (0, 10):
        values = [[value or ten for value in hand] for hand in hands]
        for falling in (False, True):
            if all(hand == sorted(hand, reverse=falling) for hand in values):
                return len(hands) >= 10
    return False


def _better_orders(used: _Trial, others: list[_Trial]) -> Iterator[str]:
    """Advice for each order of the cards under which the log would do much better."""
    for other in others:
        if other.dealing.order == "lost":
            # This reading forgives real faults too, so it must explain nearly all of many.
            many = len(used.failed) >= max(_FEWEST, len(used.coups) // 7)
            explains = 10 * len(other.failed) <= len(used.failed)
            helps = len(other.failed) < len(used.failed)
            is_better = (many and explains) or (helps and _is_sorted(used.coups))
        else:
            is_better = 2 * len(other.failed) < len(used.failed) and len(used.failed) > 1
        if is_better:
            order = other.dealing.order
            yield (
                f"If the cards are {CARD_ORDERS[order]}, {len(other.failed):,} fail: "
                f"give {argument('card_order', order)}."
            )


def _better_columns(section: Section, used: _Trial) -> Iterator[str]:
    """Advice for each column whose role may be what makes the coups fail."""
    layout = section.layout
    if layout.columns("player"):
        swapped = _judged(list(map(_swapped, used.coups)), used.dealing)
        if swapped.clearly_beats(used) and 2 * len(swapped.failed) < len(used.failed):
            names = {"player": layout.names("banker"), "banker": layout.names("player")}
            names = {role: name.replace(", ", ",") for role, name in names.items()}
            numbers = {role: name.replace("column ", "") for role, name in names.items()}
            yield (
                f"With the hands changed over, {len(swapped.failed):,} fail: "
                f"give {column_advice(**numbers)}."
            )
            return
    totals = ("player_total", "banker_total")
    for roles in [*([role] for role in CLAIMS), totals]:
        unclaimed: dict[str, None] = {CLAIMS[role][0]: None for role in roles}
        coups = [replace(coup, **unclaimed) for coup in used.coups]  # type: ignore[arg-type]
        without = _judged(coups, used.dealing)
        if 3 * (len(used.failed) - len(without.failed)) > len(used.coups):
            doubt = " and ".join(f"{layout.names(role)} is not {ROLES[role]}" for role in roles)
            advice = column_advice(**dict.fromkeys(roles, ""))
            ignored = "it" if len(roles) == 1 else "them"
            yield f"If {doubt}, {len(without.failed):,} fail: give {advice} to ignore {ignored}."


def _misread(section: Section, used: _Trial, others: list[_Trial]) -> str:
    failed, size = len(used.failed), len(used.coups)
    advice = list(_better_orders(used, others))
    if failed >= _FEWEST:
        advice += _better_columns(section, used)
    if not advice and (failed < _FEWEST or 2 * failed <= size):
        return ""
    if not advice:
        options = [argument("columns"), argument("card_order"), argument("tableau")]
        advice = [f"Check how it was read; {listed(options, 'or')} changes that."]
    return f"The layout may be misread: {failed:,} of the first {size:,} coups fail. {advice[0]}"


def _evidence(used: _Trial, others: list[_Trial]) -> str:
    """What speaks for an order that the user did not give."""
    size = len(used.coups)
    if all(len(other.failed) > len(used.failed) for other in others):
        return f", as {size - len(used.failed):,} of the first {size:,} coups bear out"
    return f" (assumed; {argument('card_order')} changes it)"


def chosen_reading(sections: Sequence[Section], tableau: Tableau, order: str | None) -> Reading:
    """The reading of some sections of one shape: the order given, or else the one borne out."""
    sections, orders = sections[:_SAMPLED_SECTIONS], sections[0].shape.orders
    if order is not None and order not in orders:
        raise InputError(
            f"{argument('card_order', order)} does not fit {sections[0].file.name}, which has "
            f"{sections[0].shape.described('deal')}. Use {listed(orders, 'or')}."
        )
    used = _tried(sections, tableau, order or orders[0])
    is_open = order is None and "hands" in orders  # the log does not say whose cards are whose
    if not (used.failed or is_open):
        return Reading(used.dealing, used.coups, "", "")
    others = [_tried(sections, tableau, each) for each in orders if each != used.dealing.order]
    if is_open:
        best = min(others, key=lambda trial: len(trial.failed))
        if best.clearly_beats(used):
            others = [used, *(other for other in others if other is not best)]
            used = best
    evidence = _evidence(used, others) if is_open else ""
    misread = _misread(sections[0], used, others) if used.failed else ""
    return Reading(used.dealing, used.coups, evidence, misread)
