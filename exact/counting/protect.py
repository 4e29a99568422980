"""Which bets of a layout can be counted, and what the cut card does about it.

Counts are chosen on a trial of shoes, and judged on others. A bet is cleared only by perfect play.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from math import ceil, inf, sqrt
from typing import TYPE_CHECKING, Any

from exact.bets.bet import Bet, number_text, pays_facts, pays_text
from exact.bets.choice import BetsLike, choose_bets
from exact.bets.outcomes import one_game
from exact.common.errors import InputError, argument, listed
from exact.common.numbers import Estimate, Number
from exact.common.progress import OnProgress
from exact.common.sequences import one_or_many
from exact.common.workers import runner
from exact.counting.dealing import Dealer, Procedure, checked_shoes, dealing_text, deepest_cut
from exact.counting.scoring import FEWEST_SHOES, Bettor, Scorer, Totals, Trial, most_perfect_shoes
from exact.counting.strategies import ByCount, Perfect, Tags, call, tags_text
from exact.counting.systems import Effects, System, directions, first_true_count
from exact.counting.wager import Wager
from exact.display.cells import Cell, decimal, one_line, percent
from exact.display.pictures import Picture, stacked_panels
from exact.display.report import Part, Prose, Report, Table
from exact.display.shown import Shown
from exact.engine.arithmetic import Array
from exact.game import inputs
from exact.game.cards import Detail, finest
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau

if TYPE_CHECKING:
    from concurrent.futures import Executor

USUAL_CUTS = (14, 26, 52)
MAX_BETS = 100
MAX_CUTS = 30

# In units for 100 coups dealt:
SERIOUS = 0.25  # a count that wins so much is worth a professional's time
MATTERS = 0.05  # a bet is cleared if perfect play wins less

TRIAL_SHOES = 8000
FIRST_SHOES = 20_000
MOST_SHOES = 200_000
WANTED_ERROR = 0.02  # the standard error of a gain that matters, as a share of it

_MARGIN = 1.1  # on the shoes that seem to be needed, so that one more round is usually the last
_MOST_DRAWN = 10  # bets; more would repeat the colours

_BY_COUNT, _PERFECT, _AT_LEAST = "Units per 100 coups", "Perfect play", "Perfect play, at least"
_LEGEND = (
    "A count bets one unit at a true count of its trigger or more. The standard deviation is of "
    "its result for each coup dealt, and desirability is 1,000 x mean / standard deviation."
)


@dataclass(frozen=True)
class Exposure:
    """What can be won on the bet of this key, with `cut` cards behind the cut card.

    Where perfect play costs too much its gain is None, and `least_perfect_gain_per_100_coups` may
    bound it from below. The other figures are those of the count with this `system` and `trigger`,
    as in a `Simulation`. With no system, the only bets made are on offers that favour the bettor
    off the top.
    """

    bet: str
    cut: int
    perfect_gain_per_100_coups: Estimate | None
    least_perfect_gain_per_100_coups: Estimate | None
    gain_per_100_coups: Estimate
    gain_per_shoe: Estimate
    system: System | None
    trigger: Fraction | None
    either_way: bool
    bet_frequency: Estimate
    advantage: Estimate | None
    standard_deviation: Estimate
    desirability: Estimate | None

    _json = (
        *("bet", "cut", "perfect_gain_per_100_coups", "least_perfect_gain_per_100_coups"),
        *("gain_per_100_coups", "gain_per_shoe", "trigger", "either_way", "bet_frequency"),
        *("advantage", "standard_deviation", "desirability", "*_rating"),
    )

    @property
    def _rating(self) -> dict[str, Any]:
        keys = ("tags", "betting_correlation", "turning_count")
        return self.system._rating if self.system else dict.fromkeys(keys)

    @property
    def _cells(self) -> dict[str, Cell]:
        """The figures by name. Those of the count are blank where it makes no bet."""
        of_count = {
            _BY_COUNT: decimal(self.gain_per_100_coups),
            "Units per shoe": decimal(self.gain_per_shoe),
            "Trigger": None if self.trigger is None else int(self.trigger),
            "Bet frequency": percent(self.bet_frequency),
            "Advantage": percent(self.advantage),
            "Standard deviation": decimal(self.standard_deviation),
            "Desirability": decimal(self.desirability),
        }
        return {
            _PERFECT: decimal(self.perfect_gain_per_100_coups),
            _AT_LEAST: decimal(self.least_perfect_gain_per_100_coups),
            **(of_count if self.system or self.advantage else dict.fromkeys(of_count)),
        }


@dataclass(frozen=True)
class Protection(Shown):
    """How open each of a layout's `bets` is to counting, from the one most at risk.

    `rows` has an `Exposure` for each bet and cut, from the deepest cut. `needs_protection` and
    `not_determined` hold the keys of the bets with those verdicts; the others need no protection.
    `advice` gives each verdict in words. For a bet with offers that favour the bettor off the top,
    `gain_without_counting` is what just those win in 100 coups. The other figures come from so many
    `shoes`, and the counts were chosen on `trial_shoes` others.
    """

    bets: dict[str, Bet]
    shoe: Shoe
    tableau: Tableau
    rows: tuple[Exposure, ...]
    needs_protection: tuple[str, ...]
    not_determined: tuple[str, ...]
    advice: dict[str, str]
    gain_without_counting: dict[str, Fraction]
    shoes: int
    trial_shoes: int
    seed: int
    burn: int | str
    extra_coups: int
    warnings: tuple[str, ...]

    _json = (
        *("shoe", "tableau?=tableau._variant", "shoes", "trial_shoes", "seed", "burn"),
        *("extra_coups", "bets=_verdicts", "rows", "warnings"),
    )

    @property
    def _verdicts(self) -> dict[str, dict[str, object]]:
        needs = {key: key in self.needs_protection for key in self.bets}
        verdicts = needs | dict.fromkeys(self.not_determined)
        return {
            key: {
                "name": bet.name,
                "needs_protection": verdicts[key],
                "advice": self.advice[key],
                "gain_without_counting": self.gain_without_counting.get(key),
            }
            for key, bet in self.bets.items()
        }

    def _rows_of(self, key: str) -> list[Exposure]:
        return [row for row in self.rows if row.bet == key]

    def _headline(self) -> str:
        names = _names(self.bets.values())
        cleared = [key for key in names if key not in self.needs_protection + self.not_determined]
        verdicts = {
            "protect": self.needs_protection,
            "not determined for": self.not_determined,
            f"with the cut card at {self.rows[0].cut}, no protection needed for": cleared,
        }
        named = {said: [names[key] for key in keys] for said, keys in verdicts.items() if keys}
        return "; ".join(f"{said} {listed(bets)}" for said, bets in named.items())

    def _report(self) -> Report:
        facts = inputs.facts(self.shoe, self.tableau) | pays_facts(self.bets)
        facts["Dealing"] = dealing_text(self.burn, self.extra_coups)
        facts["Sample"] = (
            f"{self.shoes:,} shoes, seed {self.seed}; the counts were chosen on "
            f"{self.trial_shoes:,} others"
        )
        facts["Verdict"] = self._headline()
        names = _names(self.bets.values())
        perfect, counted, details = [], [], []
        for key, name in names.items():
            rows = self._rows_of(key)
            by_cut = {label: [row._cells[label] for row in rows] for label in rows[0]._cells}
            perfect += [(name, by_cut.pop(_PERFECT)), (f"{name}, at least", by_cut.pop(_AT_LEAST))]
            counted.append((name, by_cut[_BY_COUNT]))
            if key in self.needs_protection or rows[0].gain_per_100_coups >= MATTERS:
                title = f"{name}, paying {pays_text(self.bets[key])}"
                details.append(self._by_cut(title, "Figure", by_cut.items(), _tags_note(rows)))
        tables = [
            self._by_cut("Units that perfect play wins in 100 coups dealt", "Bet", perfect),
            self._by_cut("Units that a count wins in 100 coups dealt", "Bet", counted),
            *details,
        ]
        parts: list[Part] = [
            *map(Prose, self.advice.values()),
            *(table for table in tables if table.rows),
        ]
        title, notes = "Protecting a layout from counting", [_LEGEND] if details else []
        return Report(title, facts, parts, notes, self.warnings, flat=self._flat_table())

    def _by_cut(
        self, title: str, heading: str, rows: Iterable[tuple[str, list[Cell]]], note: str = ""
    ) -> Table:
        cuts = dict.fromkeys(f"Cut at {row.cut}" for row in self.rows)
        filled = [[label, *cells] for label, cells in rows if set(cells) != {None}]
        return Table(title, [heading, *cuts], filled, note)

    def _flat_table(self) -> Table:
        names = [name for name in self.rows[0]._cells if name != _AT_LEAST]
        rows: list[list[Cell]] = []
        for row in self.rows:
            cells, system = row._cells, row.system
            count = [tags_text(system.tags), str(row.either_way)] if system else [None, None]
            rows.append([row.bet, row.cut, *map(cells.get, names), *count, cells[_AT_LEAST]])
        return Table("", ["Bet", "Cut", *names, "Tags", "Either way", _AT_LEAST], rows)

    def _picture(self) -> Picture:
        keys = list(self.bets)[:_MOST_DRAWN]
        title = "What the cut card does to counting"
        if len(keys) < len(self.bets):
            title += f": the {len(keys)} bets most at risk"
        dashed = any(row.least_perfect_gain_per_100_coups for row in self.rows)
        ways = ("the best practical count", "perfect play" + " (dashed: at least)" * dashed)
        labels = [f"Units won in 100 coups dealt, by {way}" for way in ways]
        figure, (counted, perfect) = stacked_panels(title, labels, "Cards behind the cut card")
        lines = []
        for number, key in enumerate(keys):
            rows, colour = self._rows_of(key), f"C{number}"
            lines.append(_draw(counted, rows, "gain_per_100_coups", color=colour))
            _draw(perfect, rows, "perfect_gain_per_100_coups", color=colour)
            _draw(perfect, rows, "least_perfect_gain_per_100_coups", color=colour, linestyle="--")
        perfect.set_xticks(sorted({row.cut for row in self.rows}))
        lines.append(counted.axhline(SERIOUS, color="0.4", linestyle=":", linewidth=1))
        names = [*(one_line(self.bets[key].name) for key in keys), "Needs protection"]
        legend = figure.legend(lines, names, loc="outside lower center", ncols=4, frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)  # a name with dollar signs would be read as mathematics
        return figure


def _tags_note(rows: list[Exposure]) -> str:
    for row in rows:
        if row.system:
            below = ", bet either way: also when as far below zero" if row.either_way else ""
            return f"The tags are {tags_text(row.system.tags)}{below}."
    return ""


def _draw(panel: Any, rows: list[Exposure], figure: str, **style: str) -> Any:
    gains = {row.cut: gain for row in rows if (gain := getattr(row, figure))}
    values = [gain.value for gain in gains.values()]
    errors = [gain.error for gain in gains.values()]
    return panel.errorbar(list(gains), values, errors, marker="o", markersize=4, **style)


def _names(bets: Iterable[Bet]) -> dict[str, str]:
    """By key, names that tell the bets apart. A verdict holds only for the parameters given."""
    names = {}
    for bet in bets:
        settings = ", ".join(f"{key} = {number_text(x)}" for key, x in bet.parameters.items())
        names[bet.key] = f"{bet.name} ({settings})" if settings else bet.name
    shared = [name for name in names.values() if list(names.values()).count(name) > 1]
    return {key: f"{name} ({key})" if name in shared else name for key, name in names.items()}


def _counts_to_try(effects: Effects) -> tuple[ByCount, ...]:
    """Simplest first. Each has its true count off the top as its trigger."""
    colours, *suits = [*map(directions, effects.suit_tags())] or [[]]
    tried = [*colours, *((tags, False) for tags in effects.suggested_tags()), *chain(*suits)]
    if effects.wager.house_edge < 0:  # a count that is always 0 bets on every coup
        tried.insert(0, (Tags.parse({}), False))
    counts = []
    for tags, either_way in tried:
        start = 0 if either_way else round(first_true_count(tags, effects.wager.shoe))
        counts.append(ByCount(tags, Fraction(start), either_way=either_way))
    return tuple(counts)


class _Finding:
    """One bet's count and perfect play at each cut, and the verdict on them.

    An offer on Player's hand alone is also played with Banker's face up, as most tables deal it.
    """

    def __init__(
        self, wager: Wager, name: str, detail: Detail, shoes: int, cuts: tuple[int, ...]
    ) -> None:
        self.wager, self.name = wager, name
        self._effects = Effects.of(wager)
        self._scorer = Scorer.of(wager, detail, shoes)
        self._is_perfect = not (wager.is_costly or wager.shows_draw)
        self._products: Any = 0
        self.trial = Trial(self._scorer, _counts_to_try(self._effects), cuts)
        wider = wager.with_four_cards_up
        self.face_up = _Finding(wider, "it", detail, shoes, cuts) if wider else None

    def bettor(self, trial: Array) -> Bettor:
        """Plays the count that the trial chose at each cut, and then perfect play at each."""
        self._counts = dict(zip(self.trial.cuts, self.trial.chosen(trial), strict=True))
        tracking = None if self._scorer.by_result else Perfect()
        plans = (*self._counts.items(), *((cut, tracking) for cut in self._counts))
        return Bettor(self._scorer, plans, is_counter=True)

    def add(self, products: Array) -> None:
        """Take in what the bettor made of more shoes."""
        self._products = self._products + products
        totals = list(map(self._scorer.totals, self._products))
        self._shoes = int(totals[0]["shoes"])
        self._coups = {cut: each["coups"] for cut, each in zip(self._counts, totals, strict=False)}
        self.rows = list(map(self._row, self._counts, totals, totals[len(self._counts) :]))

    def _row(self, cut: int, counted: Totals, tracked: Totals) -> Exposure:
        count = self._counts[cut]
        gain = None if self._scorer.by_result else tracked.ratio("gain", "coups", 100)
        standard_deviation, desirability = counted.spread()
        return Exposure(
            bet=self.wager.bet.key,
            cut=cut,
            perfect_gain_per_100_coups=gain if self._is_perfect else None,
            least_perfect_gain_per_100_coups=None if self._is_perfect else gain,
            system=self._effects.rate(count.tags) if count else None,
            trigger=count.trigger if count else None,
            either_way=bool(count and count.either_way),
            standard_deviation=standard_deviation,
            desirability=desirability,
            **counted.figures(),
        )

    def _shoes_to_clear(self, row: Exposure) -> float:
        """How many shoes it takes to show that perfect play wins too little to matter.

        The gain is allowed three standard errors. Those cannot speak for shoes too rare to have
        come up, so it is also allowed three more shoes that each win the bet's standard deviation.
        """
        perfect = row.perfect_gain_per_100_coups
        if not perfect or (room := MATTERS - max(perfect.value, row.gain_per_100_coups.value)) <= 0:
            return inf
        error, rare = 3 * perfect.error, 3 * 100 * self.wager.deviation / self._coups[row.cut]
        # With x times the shoes, the allowance would be error / sqrt(x) + rare / x.
        return self._shoes * ((error + sqrt(error**2 + 4 * room * rare)) / (2 * room)) ** 2

    def shoes_wanted(self) -> float:
        """Enough to clear the bet if it can be, and to know its gains; none if it is costly."""
        gains = [gain for row in self.rows for gain in (row.gain_per_100_coups, _tracked(row))]
        error = max((gain.error / gain.value for gain in gains if gain >= MATTERS), default=0)
        to_clear = self._shoes_to_clear(self.rows[0])
        wanted = (
            self._shoes * (error / WANTED_ERROR) ** 2,
            to_clear if to_clear <= MOST_SHOES else 0,
        )
        return 0 if self.wager.is_costly else max(wanted)

    @property
    def needs_protection(self) -> bool | None:
        counted = self.rows[0].gain_per_100_coups
        is_beaten = counted >= SERIOUS and counted > 3 * counted.error
        if is_beaten or self.wager.house_edge < 0 or self.wager.good_offers:
            return True
        is_clear = all(self._shoes_to_clear(row) <= self._shoes for row in self.rows)
        if not is_clear or (self.face_up and self.face_up.needs_protection is not False):
            return None
        return False

    def rank(self) -> tuple[int, float, float]:
        """The verdict, then what the count wins at the deepest cut, then what perfect play does."""
        counted, tracked = self.rows[0].gain_per_100_coups.value, _tracked(self.rows[0]).value
        risk = [False, None, True].index(self.needs_protection)
        return risk, counted if counted >= MATTERS else 0, tracked

    def advice(self) -> str:
        name, wager, deepest = self.name, self.wager, self.rows[0]
        counted, tracked = deepest.gain_per_100_coups, _tracked(deepest)
        where = f"in 100 coups with the cut card at {deepest.cut}"
        if wager.house_edge < 0 or wager.good_offers:
            why = wager.good_offers_text() or "It favours the bettor before any card is seen."
            return f"{name} needs protection, and no cut card can help. {why} Lower its pays."
        if self.needs_protection:
            found = f"a count wins {_units(counted)} {where}"
            return f"{name} needs protection: {found}. {self._remedy()}"
        if self.needs_protection is False:
            seeing = f", seeing {wager.shown_text}," if wager.shown else ""
            shown = f"even perfect play{seeing} wins under {MATTERS} units {where}"
            return f"{name} needs no protection: {shown}."
        found = f"no count that was tried wins {MATTERS} units {where}"
        if counted >= MATTERS:
            found = f"a count wins {_units(counted)} {where}"
        if self._is_perfect:
            found += f", and perfect play, as with a computer, wins {_units(tracked)}"
        elif tracked >= MATTERS:
            found += f", and a computer wins {_units(tracked)} or more"
        watch = ", and worth watching" if max(counted, tracked) >= MATTERS else ""
        return f"{name} is not determined{watch}: {found}. {self._what_would_settle_it()}"

    def _remedy(self) -> str:
        for row in self.rows:
            if row.gain_per_100_coups.value < SERIOUS:
                gain = _units(row.gain_per_100_coups)
                return f"A cut card at {row.cut} brings that down to {gain}."
        last = self.rows[-1]
        still = f"At {last.cut} it still wins {_units(last.gain_per_100_coups)}. "
        return f"{still if len(self.rows) > 1 else ''}Cut off more, or lower its limit or its pays."

    def _what_would_settle_it(self) -> str:
        deepest = self.rows[0]
        counted, tracked = deepest.gain_per_100_coups, _tracked(deepest)
        if self.face_up and self.face_up.needs_protection is not False:
            return f"If Banker's first two cards are face up at the offer, {self.face_up.advice()}"
        if counted.value + 2 * counted.error >= SERIOUS and counted.error > WANTED_ERROR * SERIOUS:
            return "More shoes would settle whether the count wins enough to need protection."
        if max(counted, tracked) >= MATTERS:
            cuts = [row.cut for row in self.rows if self._shoes_to_clear(row) <= self._shoes]
            cut = f"A cut card at {cuts[0]} clears it." if cuts else "Cutting off more lowers that."
            if tracked >= SERIOUS:
                return f"Protect it wherever players can track every card, as online. {cut}"
            return f"Multiply by the table's limit to settle whether that matters. {cut}"
        if self.wager.shows_draw:
            return (
                "Its offer gives away a draw that its pay depends on. To settle it, protect a bet "
                "for each value of that draw."
            )
        if self._is_perfect:
            shoes = float(f"{_MARGIN * max(map(self._shoes_to_clear, self.rows)):.2g}")
            more = argument("shoes", int(shoes)) if shoes < inf else "more shoes"
            return f"The sample is too small to clear it. To settle it, use {more}."
        if not (most := most_perfect_shoes(self.wager)):
            return "Only perfect play could clear it, and that costs too much for this bet."
        return (
            f"Perfect play costs too much here. To settle it, use {call('simulate')} with "
            f"{argument('perfect', True)}, {argument('cut', deepest.cut)} and "
            f"{argument('shoes', min(most, 2000))}: a gain well under {MATTERS} clears it."
        )


def _tracked(row: Exposure) -> Estimate:
    """The most that a bettor who tracks every card was shown to win."""
    nothing = Estimate(0.0, 0.0, "simulated")
    return row.perfect_gain_per_100_coups or row.least_perfect_gain_per_100_coups or nothing


def _units(gain: Estimate) -> str:
    if gain.error > MATTERS:
        return f"{gain.value:.2f} ± {gain.error:.2f} units"
    return f"about {max(0.0, gain.value):.2f} units"


def protect(
    bets: BetsLike,
    shoe: Shoe | None = None,
    *,
    cut: int | Iterable[int] | None = None,
    shoes: int | None = None,
    seed: int = 0,
    burn: int | str = "value",
    extra_coups: int = 1,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: OnProgress = None,
) -> Protection:
    """What perfect play and the best practical count win on each bet, and a verdict on each.

    `cut` is one place for the cut card or several: by default 14, 26 and 52. `shoes` are dealt
    after a trial that chooses the counts. By default they are enough to know each gain that matters
    to 2%, unless its bet is costly, and at most 200,000. The other arguments are those of
    `simulate`.

    >>> protect(["banker", "dragon-7"], cut=[14, 52], shoes=1000).needs_protection
    ('dragon-7',)
    """
    layout = choose_bets(bets, commission, tie_pays)
    shoe, rules = as_shoe(shoe), one_game(layout, as_tableau(tableau))
    if not 0 < len(layout) <= MAX_BETS:
        raise InputError(f"A layout has 1 to {MAX_BETS} bets, not {len(layout)}. Name that many.")
    wagers = [Wager.of(bet, shoe, rules) for bet in layout]
    procedures = _procedures(shoe, cut, burn, extra_coups)
    cuts = tuple(procedure.cut for procedure in procedures)
    more = FIRST_SHOES if shoes is None else checked_shoes(shoes, fewest=FEWEST_SHOES)
    trial_shoes = min(TRIAL_SHOES, more)
    detail = finest(wager.needs for wager in wagers)
    dealer = Dealer(shoe, detail, procedures[0], rules, seed)

    named = zip(wagers, _names(layout).values(), strict=True)
    findings = [_Finding(wager, name, detail, more, cuts) for wager, name in named]
    played = findings + [found.face_up for found in findings if found.face_up]
    dealt = 0
    with runner(workers, executor, scheduler) as running:
        trials = dealer.deal(trial_shoes, [found.trial for found in played], running, progress)
        bettors = list(map(_Finding.bettor, played, trials))
        while more > 0:
            sums = dealer.deal(more, bettors, running, progress)
            for found, products in zip(played, sums, strict=True):
                found.add(products)
            dealt += more
            wanted = max(found.shoes_wanted() for found in played) if shoes is None else 0
            more = min(MOST_SHOES, ceil(wanted * _MARGIN)) - dealt if wanted > dealt else 0

    findings.sort(key=_Finding.rank, reverse=True)
    by_key = {found.wager.bet.key: found for found in findings}
    return Protection(
        bets={key: found.wager.bet for key, found in by_key.items()},
        shoe=shoe,
        tableau=rules,
        rows=tuple(row for found in findings for row in found.rows),
        needs_protection=tuple(key for key in by_key if by_key[key].needs_protection),
        not_determined=tuple(key for key in by_key if by_key[key].needs_protection is None),
        advice={key: found.advice() for key, found in by_key.items()},
        gain_without_counting={
            w.bet.key: 100 * w.good_offers.gain for w in wagers if w.good_offers
        },
        shoes=dealt,
        trial_shoes=trial_shoes,
        seed=dealer.seed,
        burn=dealer.procedure.burn,
        extra_coups=dealer.procedure.extra_coups,
        warnings=tuple(warning for bet in layout for warning in bet.warnings),
    )


def _procedures(
    shoe: Shoe, cuts: int | Iterable[int] | None, burn: int | str, extra_coups: int
) -> list[Procedure]:
    """One for each cut, from the deepest. The usual cuts go as deep as the extra coups allow."""
    if cuts is None:
        usual = [max(cut, deepest_cut(extra_coups)) for cut in USUAL_CUTS]
        cuts = usual[:1]
        with suppress(InputError):  # a small shoe has no room for the shallow ones
            cuts.extend(Procedure.checked(shoe, burn, cut, extra_coups).cut for cut in usual)
    given = list(one_or_many(cuts))
    if not 0 < len(given) <= MAX_CUTS:
        raise InputError(
            f"{argument('cut')} has {len(given)} places for the cut card. Give 1 to {MAX_CUTS}."
        )
    procedures = {Procedure.checked(shoe, burn, cut, extra_coups) for cut in given}
    return sorted(procedures, key=lambda procedure: procedure.cut)
