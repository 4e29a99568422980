"""Settling what a log's headings and options leave open, or refusing it.

Each candidate reading plays the first coups. Its score is the evidence, in bits, that it is right
rather than right by chance: every draw, total and result that bears it out adds to the score, and
every one that does not takes more away. A reading is used only if it clearly leads.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, permutations, product
from math import log2
from statistics import median
from typing import NamedTuple

import numpy as np

from exact.common.errors import argument, how_many, listed, quote
from exact.engine.arithmetic import Array
from exact.game.cards import RANKS
from exact.game.tableau import Tableau
from exact.logs.cells import (
    BLANK,
    CARDS,
    FIRST_HAND,
    NO_CARD,
    PLAYERS,
    UNREADABLE,
    Memo,
    Numbering,
    Spelling,
    card_words,
    count_cards,
    is_blank,
    is_date,
    read_number,
    read_remark,
    read_result,
    read_time,
)
from exact.logs.columns import (
    CARD_ROLES,
    HANDS,
    MEANINGS,
    Layout,
    half_a_log,
    heading_roles,
    is_of_something_else,
)
from exact.logs.coups import ANY_TEN, CLAIMS, ORDERS, TEXT, VALUE, Coups
from exact.logs.rows import Reader, Reading, starts_again, texts_of
from exact.reading.part import cell_text, label
from exact.reading.tables import Chunk, column_advice

ORDER_WORDS = {
    "deal": "in deal order",
    "hands": "as all of Player's, then all of Banker's",
    "banker-first": "as all of Banker's, then all of Player's",
    "pairs": "as Player's two, Banker's two, then third cards",
}
_RARE_ORDERS = ("BPBPBP", "BPBPPB", "BBPPBP", "BBPPPB")
_NUMBERINGS = [
    Numbering(lowest, first + offset, by, step)
    for by, step, offsets in [
        ("", 13, [0]),
        ("suit", 13, [0]),
        *(("suit", step, [0, step]) for step in (16, 20, 100)),
    ]
    for offset in offsets
    for lowest, first in [("ace", 1), ("deuce", 2), ("ace", 0), ("deuce", 0), ("deuce", 1)]
] + [
    Numbering(lowest, first + step * skipped, "rank", step)
    for step in (4, 10)
    for lowest, skipped in [("ace", 0), ("deuce", 0), ("ace", 1), ("deuce", 2)]
    for first in (0, 1)
]

# How often a wrong reading gives legal draws, a right total, and a right result, by chance.
_BY_CHANCE = {"draws": 0.4, "player_total": 0.1, "banker_total": 0.1, "result": 0.42}
_DIRT = 0.1  # the share of a real log's coups that is taken to be wrong
_CLEAN = 2  # bits for a reading under which nothing fails, as many logs have no dirt at all
_CLEAR = 5.5  # bits: such a lead is clear. The usual reading starts with it.
_SORTED = 14  # bits from which hands that are all in order of size were sorted
_OPEN_ROWS = 200  # that are played when the columns are open, as there are then many readings


@dataclass(frozen=True)
class Options:
    card_order: str | None = None
    numbering: Numbering | None = None
    no_card: str | None = None
    tens: str | None = None


class Settled(NamedTuple):
    """`phrases` say how the table was read, and `warnings` what in it goes unchecked."""

    reading: Reading
    phrases: list[str]
    warnings: list[str]


def _bits(check: str, passed: int, failed: int) -> float:
    chance = _BY_CHANCE[check]
    return passed * log2((1 - _DIRT) / chance) + failed * log2(_DIRT / (1 - chance))


@dataclass
class _Trial:
    """`judged` marks the coups that count: those with cards, and each just once."""

    reading: Reading
    prior: float
    coups: Coups
    judged: Array
    failed: int = 0
    score: float = 0
    found: dict[int, tuple[str, dict[str, int]]] = field(default_factory=dict)

    @property
    def is_usual(self) -> bool:
        return self.prior >= _CLEAR


class _Judge:
    """Plays the sample under any reading."""

    def __init__(self, sample: Chunk, tableau: Tableau) -> None:
        self.sample, self._tableau = sample, tableau
        self._memos: dict[Spelling, Memo[bytes]] = {}
        self._cells = Memo(self._as_claims)

    def coups(self, reading: Reading) -> Coups:
        if reading.spelling not in self._memos:
            self._memos[reading.spelling] = reading.spelling.memo()
        reader = Reader(reading, self._tableau, self._memos[reading.spelling])
        for coups in reader.coups([self.sample]):
            return coups
        raise reading.layout.refusal(" has no whole coup. Add the cards of one.")

    def _as_claims(self, column: int) -> tuple[Array, Array, Array, list[str]]:
        """A column's cells as totals, as results, and as indices in a list of up to three codes."""
        cells = self.sample.columns[column]
        labels = Memo(lambda cell: "" if is_blank(cell) else label(cell)).column(cells)
        codes = list(set(labels) - {""})
        codes = sorted(codes) if 1 < len(codes) <= 3 else []
        results = (
            Memo(read_result).column(cells) if len(set(labels)) < 200 else [BLANK] * len(cells)
        )
        coded = [codes.index(each) if each in codes else BLANK for each in labels]
        return np.array(Memo(read_number).column(cells)), np.array(results), np.array(coded), codes

    def _as_claimed(self, column: int, coups: Coups) -> Iterator[tuple[str, Array, dict[str, int]]]:
        """Each thing that a column could claim, with what it would then say of each coup."""
        totals, results, coded, codes = self._cells[column]
        if (totals >= 0).any():
            said = np.where((totals > 9) & (totals < 31), totals % 10, totals)[coups.rows]
            yield from ((claim, said, {}) for claim in CLAIMS[:2])
        coded = coded[coups.rows]
        winners = set(coups.right[coded >= 0, 2].tolist()) - {BLANK}
        if 2 * (results >= 0).sum() > (results != BLANK).sum():
            yield "result", results[coups.rows], {}
        elif len(winners) == len(codes) > 0:
            for each in permutations(winners):
                yield "result", np.array([*each, BLANK])[coded], dict(zip(codes, each, strict=True))

    def find_claims(self, trial: _Trial) -> float:
        """Note the columns with no role that agree with the coups, and give their evidence."""
        layout, coups, best = trial.reading.layout, trial.coups, dict.fromkeys(CLAIMS, 0.0)
        names, spare = layout.names, layout.spare()[:100]
        for column in spare:
            if column not in layout.maybe and (
                is_of_something_else(names[column]) or re.search("(?i)init|first", names[column])
            ):
                continue
            is_named = any(role.key == "result" for role, _ in heading_roles(names[column]))
            for claim, said, codes in self._as_claimed(column, coups):
                right = coups.right[:, CLAIMS.index(claim)]
                compared = trial.judged & (said != BLANK) & (right >= 0)
                passed = int((said == right)[compared].sum())
                failed = int(compared.sum()) - passed
                bits = _bits(claim, passed, failed)
                if layout.maybe.get(column) == claim and not codes:
                    agrees = failed < 3 or failed <= passed
                elif is_named and claim == "result":
                    agrees = bits >= _CLEAR
                else:
                    agrees = bits >= _CLEAR + log2(len(spare) * (6 if codes else 1))
                    agrees &= passed >= 9 * failed and 2 * passed > (right >= 0)[trial.judged].sum()
                if agrees and claim not in layout.asked:
                    trial.found[column] = claim, codes
                    best[claim] = max(best[claim], bits)
        return sum(bits for claim, bits in best.items() if not layout.columns(claim))

    def trial(self, reading: Reading, prior: float, is_stated: bool) -> _Trial:
        coups = self.coups(reading)
        can_be_lost = not (is_stated or reading.is_order_lost or reading.zero != "card")
        if can_be_lost and reading.layout.shape != "run" and _are_sorted(coups.hands):
            return self.trial(replace(reading, is_order_lost=True), prior, is_stated)
        flat = coups.hands.reshape(len(coups), -1)
        judged = np.zeros(len(coups), bool)
        judged[list({row.tobytes(): at for at, row in enumerate(flat)}.values())] = True
        judged = judged & (flat != NO_CARD).any(axis=1) | coups.lost
        trial = _Trial(reading, prior, coups, judged)
        failed = ~coups.legal & judged
        if reading.layout.shape != "run":  # in which every draw is legal
            trial.score = _bits("draws", int((coups.legal & judged).sum()), int(failed.sum()))
        for index, claim in enumerate(CLAIMS):
            is_wrong = judged & ((coups.wrong_claims[:, index] >= 0) | ~coups.whole)
            is_logged = judged & (coups.logged[:, index] >= 0)
            wrong = int((is_wrong & is_logged).sum())
            trial.score += _bits(claim, int(is_logged.sum()) - wrong, wrong)
            failed |= is_wrong & is_logged
        trial.failed = int(failed.sum())
        trial.score += self.find_claims(trial) + _CLEAN * (not trial.failed)
        return trial


def _are_sorted(hands: Array) -> bool:
    """Whether every hand is in order of size, by any of the usual measures, beyond chance."""
    hands = hands[:, :, :3].reshape(-1, 3)
    ranks = [RANKS.index(card.rank or "T") for card in CARDS]
    by_text = [sorted(["10", *"A23456789JQK"]).index(text.replace("T", "10")) for text in RANKS]
    values = VALUE[:-1].tolist()
    keys = [
        values,
        [x or 10 for x in values],
        [x or 13 for x in ranks],
        [by_text[x] for x in ranks],
    ]
    for key, sign in product(keys, (1, -1)):
        sizes = np.array([*key, np.nan])[hands] * sign
        if not (np.diff(sizes) < 0).any():
            held = {tuple(size for size in hand if size == size) for hand in sizes.tolist()}
            if sum(log2(len(set(permutations(hand)))) for hand in held) >= _SORTED:
                return True
    return False


def _spellings(layout: Layout, options: Options) -> list[tuple[Spelling, bool]]:
    """Those that the cells allow, each with whether it is the usual one for such cells."""
    plain = Spelling(options.numbering, no_card=options.no_card)
    cells = [cell for column in layout.columns(*CARD_ROLES) for cell in layout.cells(column)]
    words = [
        x for cell in cells for x in card_words(cell) if isinstance(x, str) and x != plain.no_card
    ]
    ranks = [word.rstrip("♠♥♦♣") for word in words]
    numbers = Counter(int(rank) for rank in ranks if rank.isdecimal() and len(rank) < 7)
    if options.numbering or 10 * sum(rank in "ajqk" for rank in ranks) > len(ranks) or not numbers:
        return [(plain, True)]
    if len(layout.columns(*HANDS)) == 2 and len(words) < 1.2 * len(cells):  # cards run together
        digits, text = replace(plain, digits=True), " ".join(words)
        if "10" not in text or re.search("(?<!1)0", text):
            return [(digits, True)]
        return [(plain, True)] if re.search("[ajqk]", text) else [(digits, False), (plain, False)]

    def misfits(numbering: Numbering) -> int:
        return sum(
            count for number, count in numbers.items() if number and not numbering.rank(number)
        )

    slips = numbers.total() // 30
    is_padded = any(re.fullmatch("0[1-9]", word) for word in words)
    from_one = replace(plain, numbering=_NUMBERINGS[0]) if is_padded and not numbers[0] else plain
    if sum(numbers[x] for x in numbers if x > 10) <= slips // 3:
        return [(from_one, True)]
    found = [(replace(plain, numbering=x), False) for x in _NUMBERINGS if misfits(x) <= slips]
    if numbers[14] and not numbers[1] and misfits(_NUMBERINGS[1]) <= slips:
        return [(replace(plain, numbering=_NUMBERINGS[1]), True), *found]
    if misfits(_NUMBERINGS[0]) <= slips:
        return [(from_one, not numbers[0] or numbers[13] > 0), *found]
    return found or [(plain, False)]


def _orders(layout: Layout, options: Options) -> dict[str, float]:
    """Those that are open, each with its prior."""
    cells = [cell for column in layout.columns("cards") for cell in layout.cells(column)[:20]]
    marks = Counter(card_words(cell)[0] for cell in cells)
    is_sided = 2 * sum(marks[PLAYERS + owner] for owner in range(3)) > len(cells)
    if is_sided or not cells or layout.columns("side") or layout.shape == "run":
        if options.card_order not in (None, "deal", "lost"):
            raise layout.refusal(
                f" says whose each card is, so {argument('card_order', options.card_order)} does "
                "not fit it. Use deal or lost."
            )
        return {"deal": 0}
    if options.card_order not in (None, "lost"):
        return {str(options.card_order): 0}
    if 2 * marks[FIRST_HAND] > len(cells) or options.card_order == "lost":
        return {"hands": 0, "banker-first": -_CLEAR}
    return dict.fromkeys(ORDERS, -_CLEAR) | dict.fromkeys(_RARE_ORDERS, -2 * _CLEAR) | {"deal": 0}


def _with_zeros(trial: _Trial, options: Options, judge: _Judge) -> list[_Trial]:
    """A trial, and those in which a third 0 is no card, if the log seems to use it so."""
    reading, hands = trial.reading, trial.coups.hands[trial.judged]
    firsts, thirds = hands[:, :, :2], hands[:, :, 2]
    zeros, is_stated = int((thirds == ANY_TEN).sum()), options.no_card == "0"
    if not zeros or (options.no_card is not None and not is_stated):
        return [trial]
    is_spare = not (firsts == ANY_TEN).any() and (is_stated or (VALUE[firsts] == 0).any())
    if not (is_stated or is_spare or 10 * (thirds == NO_CARD).sum() < len(hands)):
        return [trial]
    others = [replace(reading, zero="either")]
    if reading.layout.columns("cards") and reading.order != "hands":
        others.append(replace(reading, zero="padding"))
    if is_spare:
        others = [replace(reading, spelling=replace(reading.spelling, no_card="0"))]
    prior = trial.prior
    if is_stated or (is_spare and zeros > 2):
        first, *rest = others
        priors = [(first, prior), *((other, min(prior, 0)) for other in rest)]
        return [judge.trial(*each, options.card_order is not None) for each in priors]
    if is_spare or zeros > 0.45 * thirds.size:  # tens are 31% of the cards
        trial.prior = min(prior, 0)
    return [trial, *(judge.trial(x, min(prior, 0), options.card_order is not None) for x in others)]


def _keeps_places(layout: Layout, options: Options) -> bool:
    """Whether each card of a list has its own place, where other logs close up and pad the end.

    About two in five coups of five cards then leave an earlier place empty.
    """
    rows = zip(
        *(layout.sample.columns[x][:_OPEN_ROWS] for x in layout.columns("cards")), strict=True
    )
    gaps = {NO_CARD, options.no_card}
    dealt = [[word not in gaps for cell in row for word in card_words(cell)] for row in rows]
    fives = [places for places in dealt if sum(places) == 5]
    return 10 * sum(not all(places[:5]) for places in fives) > len(fives)


def _trials(base: Reading, options: Options, judge: _Judge) -> list[_Trial]:
    """One for each reading that gives other coups than those before it."""
    trials: dict[bytes, _Trial] = {}
    is_stated = options.card_order is not None
    for placement in base.layout.placements or [{}]:
        layout = base.layout.with_roles(placement)
        orders = _orders(layout, options)
        is_guessed = bool(placement) and (len(orders) > 1 or "player" in placement)
        within = [False, True] if base.backwards and layout.shape == "part" else [False]
        keeps_places = layout.shape == "coup" and _keeps_places(layout, options)
        # With 0 for tens too, it is the rules that say which zeros are no card.
        spellings = _spellings(
            layout, replace(options, no_card=None) if options.no_card == "0" else options
        )
        for (spelling, is_usual), order, is_reversed in product(spellings, orders, within):
            reading = replace(
                base,
                layout=layout,
                spelling=spelling,
                order=order,
                is_order_lost=options.card_order == "lost",
                keeps_places=keeps_places,
                is_reversed_within=is_reversed,
            )
            usual = is_usual and not is_guessed and len(within) == 1
            prior = orders[order] + _CLEAR if usual else min(orders[order] + _CLEAR, 0)
            for trial in _with_zeros(judge.trial(reading, prior, is_stated), options, judge):
                trials.setdefault(trial.coups.hands[:, :, :4].tobytes(), trial)
    return list(trials.values())


def _advice(reading: Reading, layout: Layout, options: Options, trials: list[_Trial]) -> str:
    """The options that state a reading, as far as the trials differ."""
    readings, advice = [trial.reading for trial in trials], []
    if layout.placements:
        names = reading.layout.names
        named = {role: reading.layout.columns(role) for role in CARD_ROLES}
        texts = {
            role: ",".join(names[x] if layout.spread else str(x + 1) for x in columns)
            for role, columns in named.items()
            if columns
        }
        advice.append(column_advice(**texts))
    if reading.is_order_lost or (
        reading.layout.columns("cards") and any(x.order != "deal" for x in readings)
    ):
        advice.append(argument("card_order", "lost" if reading.is_order_lost else reading.order))
    if not options.numbering and any(x.spelling.numbering or x.spelling.digits for x in readings):
        advice.append(argument("numbering", str(reading.spelling.numbering or _NUMBERINGS[0])))
    if any(x.zero != "card" or x.spelling.no_card != options.no_card for x in readings):
        is_none = reading.zero != "card" or reading.spelling.no_card == "0"
        advice.append(argument("no_card", "0" if is_none else "x"))
    return " ".join(advice) or argument("card_order", reading.order)


def _winner(layout: Layout, options: Options, trials: list[_Trial]) -> tuple[_Trial, str]:
    """The trial that clearly leads, and its evidence in words."""
    is_sided = len({trial.reading.order for trial in trials}) == 1 and not layout.placements
    usual = next((trial for trial in trials if trial.is_usual), None)
    is_stated = options.numbering or not trials[0].reading.spelling.numbering
    if len(trials) == 1 and is_sided and (usual or (is_stated and trials[0].score >= 0)):
        return trials[0], ""
    if usual and is_sided:  # headings that are plain yield only to a reading that is borne out
        trials = [trial for trial in trials if trial is usual or trial.score > _CLEAR]
    best, *others = sorted(trials, key=lambda trial: -trial.score - trial.prior)
    coups = int(best.judged.sum())
    is_credible = best.score >= _CLEAR + log2(len(trials))
    if best.is_usual:
        is_credible = is_sided or best.score > 0 or best.failed <= max(2, 0.4 * coups)
    lead = best.score + best.prior - max((x.score + x.prior for x in others), default=-np.inf)
    if is_credible and lead >= _CLEAR - 1e-9:
        if best.is_usual and is_sided:
            return best, ""
        if best.is_usual and any(other.score >= best.score for other in others):
            return best, f" (assumed; {argument('card_order')} changes it)"
        return best, f", as {coups - best.failed:,} of the first {coups:,} coups bear out"

    def option(trial: _Trial) -> str:
        advice = _advice(trial.reading, layout, options, trials)
        return f"{advice} (under which {trial.failed:,} fail)"

    first = f"its first {how_many(coups, 'coup')}"
    what = _left_open(layout, trials)
    if layout.shape == "run" or (best.score > 0 and others):
        choices = listed(map(option, [best, *others[:1]]), "or")
        raise layout.refusal(f" does not say {what}, and {first} cannot settle it. Give {choices}.")
    raise layout.refusal(
        f" does not say {what}, and no reading of {first} is borne out by the rules. The best is "
        f"{option(best)}. Give that if it is right, {argument('tableau')} for a game with other "
        f"rules, or {argument('columns')} if the cards are elsewhere."
    )


def _left_open(layout: Layout, trials: list[_Trial]) -> str:
    readings = [trial.reading for trial in trials]
    is_numbered = len({(x.spelling.numbering, x.spelling.digits) for x in readings}) > 1
    topics = {
        "which columns hold whose cards": layout.placements,
        "in which order its cards are listed": len({x.order for x in readings}) > 1,
        "whether a third 0 is a card": len({(x.zero, x.spelling.no_card) for x in readings}) > 1,
    }
    found = [topic for topic, is_open in topics.items() if is_open]
    return listed(found + ["how its cards are numbered"] * (is_numbered or not found), "or")


def _steps(values: Sequence[float | None], streams: Sequence[object]) -> Array:
    """`[2, step]`: each value that differs from the one before it in its stream, after that one."""
    by_stream = defaultdict(list)
    for value, stream in zip(values, streams, strict=True):
        if value is not None and value >= 0:
            by_stream[stream].append(value)
    steps = [step for each in by_stream.values() for step in pairwise(each) if step[0] != step[1]]
    return np.array(steps).reshape(-1, 2).T


def _in_sequence(reading: Reading, sample: Chunk) -> Reading:
    """Settle which way the rows run, whether shoes are mixed, and whether numbers count coups."""
    layout, size = reading.layout, len(sample.lines)
    tables, shoes, labels = (
        texts_of(sample.columns[layout.columns(role)[0]]) if layout.columns(role) else [""] * size
        for role in ("table", "shoe", "coup")
    )
    numbers = Memo(read_number).column(labels)
    stints: dict[tuple[str, str], list[list[int]]] = defaultdict(list)
    latest: dict[str, str] = {}
    for table, shoe, number in zip(tables, shoes, numbers, strict=True):
        if shoe and latest.get(table) != label(shoe):
            latest[table] = label(shoe)
            stints[table, label(shoe)].append([])
        if shoe:
            stints[table, label(shoe)][-1].append(number)
    returns = [pair for each in stints.values() for pair in pairwise(each)]
    # A label that comes back soon, or goes on counting, is the same shoe. Otherwise it is reused.
    mixes = bool(returns) and (
        median(len(before) for before, _ in returns) < 10
        or all(before[-1] >= 0 and abs(after[0] - before[-1]) == 1 for before, after in returns)
    )
    before, after = _steps(numbers, list(zip(tables, shoes, strict=True)))
    forwards = ((after < before) & ~starts_again(before, after)).sum()
    backwards = ((after > before) & ~starts_again(after, before)).sum()
    falls = 2 * (after < before).sum() > len(after) and (
        len(after) > 1 or after[0] == before[0] - 1
    )
    counts = (backwards if falls else forwards) <= len(after) / 20 and layout.shape != "run"

    times = [
        _steps(Memo(lambda cell, x=month_first: read_time(cell, x)).column(cells), tables)
        for cells in (sample.columns[column] for column in layout.columns("time")[:3])
        for month_first in (False, True)
    ]
    drops = [float((after < before).mean()) for before, after in times if len(after)]
    # The reading of the dates that explains the most, and leaves the least out of order.
    ranked = [
        (min(x, 1 - x) > 0.25, -len(t[0]), min(x, 1 - x), np.ptp(t), x)
        for x, t in zip(drops, (t for t in times if len(t[0])), strict=True)
    ]
    is_muddled, steps, _, _, dropped = min(ranked, default=(False, 0, 0, 0, 0))
    by_time = steps and not is_muddled and (steps < -1 or not len(after))
    goes_back = dropped > 0.5 if by_time else bool(falls and counts)
    is_dense = len(after) and after.max() - after.min() < 2 * len(after)
    role = "time" if is_muddled and steps < -3 and not (counts and len(after)) else ""
    if not (counts or by_time or role) and is_dense and layout.shape != "run":
        role = "coup"
    if role:
        name = quote(layout.names[layout.columns(role)[0]])
        raise layout.refusal(
            f": the rows are in no order of {name}, and the odds before a coup depend on which "
            f"came first. Sort them, or give {column_advice(**{role: ''})} if they are as dealt."
        )
    if goes_back and any(0 < 2 * sum(map(bool, each)) < size for each in (tables, shoes)):
        raise layout.refusal(" runs backwards, and labels only some rows. Sort it, oldest first.")
    counts = bool(counts and layout.columns("coup")) and (goes_back == falls or not len(after))
    return replace(reading, backwards=bool(goes_back), numbers_count=counts, mixes_shoes=mixes)


def _with_remarks(reading: Reading, sample: Chunk) -> Reading:
    """Note what the rows with cards say, by which other rows are told from them."""
    layout = reading.layout
    telling = [sample.columns[x] for x in layout.columns(*CARD_ROLES) if layout.cells(x)]
    telling = telling or [sample.columns[x] for x in layout.columns("result")]
    rows = [
        at
        for at, cells in enumerate(zip(*telling, strict=True))
        if any(x not in ("", None, []) for x in cells)
    ]
    said = Counter(
        cell_text(sample.columns[x][row])[:100] for x in layout.spare()[:100] for row in rows[:200]
    )
    usual = frozenset(x for x, n in said.items() if 4 * n > len(rows[:200]) and read_remark(x))
    events = frozenset(
        cell_text(sample.columns[x][row]) for x in layout.columns("event") for row in rows
    )
    if not rows or len(events) > 10:
        layout = layout.with_roles({"event": []})
    return replace(reading, layout=layout, usual_remarks=usual, coup_events=events)


def _require_readable(layout: Layout, options: Options) -> None:
    """A column of which no cell can be read is not what it was taken for."""
    memo = Spelling(options.numbering, no_card=options.no_card).memo()
    for role in (*CARD_ROLES, "burn", *CLAIMS):
        for column in layout.columns(role):
            cells = [cell for cell in layout.cells(column) if not is_blank(cell)]
            where = quote(layout.names[column])
            if role in CARD_ROLES and (dates := list(filter(is_date, cells))):
                raise layout.refusal(
                    f": {where} holds the date {quote(cell_text(dates[0]))}. A spreadsheet turns a "
                    "hand such as 4-8 into a date, and which card came first is then lost. Import "
                    "the original with that column as text, or write hands as 4 8."
                )
            read = read_result if role == "result" else read_number
            if role in CLAIMS:
                is_read = any(read(cell) >= 0 for cell in cells) or layout.shape == "results"
            else:
                is_read = any(
                    count_cards(x) or UNREADABLE not in memo.column([x])[0] for x in cells
                )
            is_enough = len(cells) >= min(3, len(layout.sample.lines)) and layout.body.has_header
            if cells and is_enough and not is_read:
                how = " Write a hand as in 'K 9 3' or 'Kh 9s'." if role in CARD_ROLES else ""
                raise layout.refusal(
                    f": no cell of {where} can be read as {MEANINGS[role]}; the first is "
                    f"{quote(cell_text(cells[0]))}.{how} Name the right column, or none, with "
                    f"{column_advice(**{role: '...'})}."
                )


def _has_doubles(coups: Coups) -> bool:
    """Whether rows repeat the cards above them far more often than a shoe would."""
    flat = coups.hands[coups.whole].reshape(int(coups.whole.sum()), -1)
    is_double = (flat[1:] == flat[:-1]).all(axis=1) & ~coups.starts_shoe[coups.whole][1:]
    return len({row.tobytes() for row in flat[1:][is_double]}) >= max(3, len(flat) / 200)


def settle(layouts: Sequence[Layout], options: Options, tableau: Tableau) -> Settled:
    """The reading of some tables that have one layout. A short one may show nothing alone."""
    layout = layouts[0]
    samples = [each.sample for each in layouts[:20]]
    most = _OPEN_ROWS if layout.placements else max(1000, len(samples[0].lines))
    columns = [
        [x for each in same for x in each][:most]
        for same in zip(*(x.columns for x in samples), strict=True)
    ]
    sample = Chunk([line for each in samples for line in each.lines][:most], list(columns), {})
    asked_result = layout.columns("result") if "result" in layout.asked else []
    coded = [x for x in asked_result if not any(read_result(cell) >= 0 for cell in layout.cells(x))]
    if coded and len(set(map(label, layout.cells(coded[0])))) in (
        2,
        3,
    ):  # the cards will say which is which
        asked = {role: names for role, names in layout.asked.items() if role != "result"}
        layout = replace(layout, asked=asked).with_roles({"result": []})
    _require_readable(layout, options)
    has_cards = bool(layout.placements) or any(
        not is_blank(cell)
        for column in layout.columns(*CARD_ROLES)
        for cell in sample.columns[column]
    )
    reading = _in_sequence(
        _with_remarks(Reading(layout, has_cards=has_cards), sample), layout.sample
    )
    if reading.backwards:
        sample = Chunk(sample.lines[::-1], [cells[::-1] for cells in sample.columns], {})
    judge = _Judge(sample, tableau)
    if has_cards:
        trial, evidence = _winner(layout, options, _trials(reading, options, judge))
    else:
        trial, evidence = _without_cards(reading, judge), ""
    reading, coups = trial.reading, trial.coups
    roles = {
        x: reading.layout.columns(x) + [at for at, y in trial.found.items() if y[0] == x]
        for x in CLAIMS
    }
    codes = {column: codes for column, (_, codes) in trial.found.items() if codes}
    reading = replace(reading, layout=reading.layout.with_roles(roles), codes=codes)
    if has_cards:
        reading = _with_habits(reading, coups, options)
    reader = Reader(reading, tableau)
    next(reader.coups([sample]), None)
    phrases = [*_phrases(reading, evidence)]
    if reader.first_remark:
        phrases.append(f"rows that are not coups are passed over, as is {reader.first_remark}")
    return Settled(reading, phrases, [*_unchecked(reading, judge)])


def _without_cards(reading: Reading, judge: _Judge) -> _Trial:
    """Columns that may be totals or results are so unless they mostly contradict each other."""
    layout = reading.layout
    roles = {
        claim: layout.columns(claim) + [x for x, y in layout.maybe.items() if y == claim]
        for claim in CLAIMS
    }
    fuller = replace(reading, layout=layout.with_roles(roles))
    coups = judge.coups(fuller)
    wrong = int((coups.wrong_claims[:, 2] >= 0).sum())
    if wrong > 2 and 2 * wrong > len(coups) and layout.columns("result"):
        fuller, coups = reading, judge.coups(reading)
    trial = _Trial(fuller, _CLEAR, coups, np.ones(len(coups), bool))
    judge.find_claims(trial)
    return trial


def _with_habits(reading: Reading, coups: Coups, options: Options) -> Reading:
    """What the coups show once they can be read: half of each, doubles, or tens with no rank."""
    layout = reading.layout
    sizes = (coups.hands != NO_CARD).sum(axis=2)[~coups.lost]
    sizes = sizes[sizes.any(axis=1)]
    if 2 * ((sizes.min(axis=1) == 0) | (sizes.sum(axis=1) < 4) & (len(sizes) > 2)).sum() > len(
        sizes
    ):
        raise half_a_log(layout)
    is_numbered = any(
        x.key == "coup" for at in layout.columns("coup") for x, _ in heading_roles(layout.names[at])
    )
    if (
        layout.shape == "coup"
        and not is_numbered
        and "coup" not in layout.asked
        and _has_doubles(coups)
    ):
        if 10 * (sizes.min(axis=1) < 2).sum() > len(sizes):
            raise layout.refusal(
                " shows each coup in several rows, some with only part of its cards, as a camera's "
                "frames do. Keep the last row of each coup."
            )
        reading = replace(reading, joins_doubles=True)
    texts = set(TEXT[np.unique(coups.hands)].tolist())
    is_by_value = "T" in texts and texts <= {"", *"0A23456789T"} and not reading.spelling.numbering
    any_ten = options.tens == "value" or (options.tens is None and is_by_value)
    return replace(reading, spelling=replace(reading.spelling, any_ten=any_ten))


def _phrases(reading: Reading, evidence: str) -> Iterator[str]:
    layout, spelling = reading.layout, reading.spelling

    def named(role: str) -> str:
        return ", ".join(layout.names[column] for column in layout.columns(role))

    where = (
        f" in {named('cards')}"
        if layout.body.has_header or layout.placements or layout.asked
        else ""
    )
    if not reading.has_cards:
        cards = "no cards"
    elif layout.shape == "run":
        cards = f"a run of cards{where}, dealt by the tableau from the first card, with none burned"
    elif layout.columns("player"):
        cards = "; ".join(f"{MEANINGS[side]} in {named(side)}" for side in HANDS)
    elif len(_orders(layout, Options())) == 1:
        cards = f"cards{where}, marked with their sides"
    else:
        cards = f"cards {ORDER_WORDS.get(reading.order, f'in the order {reading.order}')}{where}"
    habits = {
        "with each coup over several rows": layout.shape == "part",
        "in no order within each hand": reading.is_order_lost,
        f"numbered {spelling.numbering} and known by rank": spelling.numbering,
        "a digit to a card": spelling.digits,
        "with 0 for no card": spelling.no_card == "0",
        "with a third 0 as a card only where the rules draw one": reading.zero != "card",
    }
    yield ", ".join([cards, *(habit for habit, holds in habits.items() if holds)]) + evidence
    for role, meaning in MEANINGS.items():
        if role not in (*CARD_ROLES, "time") and layout.columns(role):
            yield f"{meaning} in {named(role)}"
    for codes in reading.codes.values():
        yield ", ".join(
            f"{code} is {('Banker', 'Player', 'Tie')[at]}" for code, at in codes.items()
        )
    for role, sources in layout.wagers.sources.items():
        yield f"{MEANINGS.get(role, 'the pay')} in {', '.join(source.name for source in sources)}"
    notes = {
        "newest first, so read from the end": reading.backwards,
        "rows that repeat the cards above are one coup": reading.joins_doubles,
        "the rows of several shoes are mixed": reading.mixes_shoes,
        "each list of coups is taken as a shoe": named("shoe") == layout.body.part.group,
        f"a shoe starts where {named('new shoe')} is true": layout.columns("new shoe"),
        f"10 is any ten-valued card ({argument('tens', 'rank')} says otherwise)": spelling.any_ten,
    }
    yield from (note for note, holds in notes.items() if holds)
    spare = layout.body.carried(set(range(layout.body.width)) - set(layout.spare()))
    if spare:
        yield f"not used: {', '.join(spare)}"


def _unchecked(reading: Reading, judge: _Judge) -> Iterator[str]:
    layout = reading.layout
    if layout.shape == "run":
        yield "Draws were not checked: a run of cards does not show who drew."
    if reading.zero != "card":
        yield "A wrong draw of a ten cannot be seen: 0 stands both for a ten and for no card."
    for column in layout.spare():
        name, cells = layout.names[column], judge.sample.columns[column]
        keys = {role.key.rpartition(" ")[2] for role, _ in heading_roles(name)}
        if all(map(is_blank, cells[:50])) or name in layout.wagers.unread:
            continue
        if "result" in keys and not (layout.columns("result") or "result" in layout.asked):
            yield f"Winners were not checked: {quote(name)} does not say who won, as the cards do."
        is_open = any(not layout.columns(x) and x not in layout.asked for x in CLAIMS[:2])
        if is_open and (re.fullmatch("(?i)scores?|totals|points", name) or "total" in keys):
            advice = column_advice(player_total="...", banker_total="...")
            yield f"Totals were not checked, though {quote(name)} may hold them. If so, give {advice}."
    if not {"case", "shoe_order"} <= set(layout.names):  # test vectors have a column for each bet
        yield from layout.wagers.warnings()
