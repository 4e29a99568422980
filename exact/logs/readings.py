"""Settling what a log's headings and options leave open, or refusing it.

Each candidate reading plays the first coups. Its score is the evidence, in bits, that it is right
rather than right by chance: every draw, total and result that bears it out adds to the score, and
every one that does not takes more away. A reading is used only if it clearly leads.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations, product
from math import inf, log2
from typing import Any

import numpy as np

from exact.common.errors import argument, how_many, listed, quote
from exact.engine.arithmetic import Array
from exact.game.cards import RANKS
from exact.game.coup import WINNERS
from exact.game.tableau import Tableau
from exact.logs import cells as parse
from exact.logs.cells import BLANK, NO_CARD, Memo, Numbering, Spelling, card_words, is_blank
from exact.logs.columns import CARD_ROLES, HANDS, MEANINGS, Layout
from exact.logs.coups import ANY_TEN, CLAIMS, ORDERS, TEXT, VALUE, Coups
from exact.logs.headings import is_of_something_else
from exact.logs.rows import Reader, Reading
from exact.logs.sequence import in_sequence
from exact.reading.part import cell_text, label
from exact.reading.tables import Chunk, column_advice

_ORDER_WORDS = {
    "deal": "in deal order",
    "hands": "as all of Player's, then all of Banker's",
    "banker-first": "as all of Banker's, then all of Player's",
    "pairs": "as Player's two, Banker's two, then third cards",
}
_RARE_ORDERS = ("BPBPBP", "BPBPPB", "BBPPBP", "BBPPPB")
_FROM_ONE, _ACE_HIGH = Numbering("ace", 1), Numbering("deuce", 2)
_NUMBERINGS = [
    Numbering(lowest, first + step * skipped, by, step)
    for by, step in [("", 13), ("suit", 13), ("suit", 16), ("suit", 20), ("suit", 100)]
    for skipped in range(1 + (step > 13))  # suits may be numbered from 1
    for lowest, first in [("ace", 1), ("deuce", 2), ("ace", 0), ("deuce", 0), ("deuce", 1)]
] + [
    Numbering(lowest, first + step * skipped, "rank", step)
    for step in (4, 10)
    for lowest, skipped in [("ace", 0), ("deuce", 0), ("ace", 1), ("deuce", 2)]
    for first in (0, 1)
]
_NUMBERINGS += [x._replace(decks=8) for x in _NUMBERINGS if x.by and x.step in (4, 13)]

# How often a wrong reading gives legal draws, a right total, and a right result, by chance.
_BY_CHANCE = {"draws": 0.4, "player_total": 0.1, "banker_total": 0.1, "result": 0.42}
_DIRT = 0.1  # the share of a real log's coups that is taken to be wrong
_CLEAN = 2  # bits for a reading under which nothing fails, as many logs have no dirt at all
_CLEAR = 5.5  # bits: such a lead is clear. The usual reading starts with it.
_SORTED = 14  # bits from which hands that are all in order of size were sorted
_FEW_SLIPS, _MOST_UNREAD = 5, 0.2  # more unreadable coups than both are a spelling that we lack
_AS_TEXT = tuple("T23456789AJKQ")  # the ranks as text sorts them, with 10 for T
_OPEN_ROWS = 200  # that are played when the columns are open, as there are then many readings

Codes = dict[str, int]  # a log's own words for the WINNERS


@dataclass(frozen=True)
class Options:
    card_order: str | None = None
    numbering: Numbering | None = None
    no_card: str | None = None
    tens: str | None = None


def _bits(check: str, is_tried: Array, is_right: Array) -> float:
    passed, failed = int((is_tried & is_right).sum()), int((is_tried & ~is_right).sum())
    chance = _BY_CHANCE[check]
    return passed * log2((1 - _DIRT) / chance) + failed * log2(_DIRT / (1 - chance))


@dataclass
class _Trial:
    """`judged` marks the coups that count: those with cards, and each just once.

    `found` has the columns with no role that turn out to be CLAIMS.
    """

    reading: Reading
    prior: float
    coups: Coups
    judged: Array
    failed: int = 0
    score: float = 0
    found: dict[int, tuple[str, Codes]] = field(default_factory=dict)


class _Judge:
    """Plays the sample under any reading."""

    def __init__(self, sample: Chunk, options: Options, tableau: Tableau) -> None:
        self._sample, self._options, self._tableau = sample, options, tableau
        self._memos, self._as_claims = Memo(Spelling.memo), Memo(self._claims_in)

    def coups(self, reading: Reading) -> Coups:
        reader = Reader(reading, self._tableau, self._memos[reading.spelling])
        for coups in reader.coups([self._sample]):
            return coups
        raise reading.layout.refusal(" has no whole coup. Add the cards or the result of one.")

    def _claims_in(self, column: int) -> list[tuple[str, Array, Codes]]:
        """Each thing that a column could claim, with what it would then say in each row."""
        cells = self._sample.columns[column]
        texts = Memo(lambda each: "" if is_blank(each) else label(each)).column(cells)
        words, found = sorted(set(texts) - {""}), list[tuple[str, Array, Codes]]()
        totals = np.array(Memo(parse.read_total).column(texts))
        if (totals >= 0).any():
            found += [(claim, totals, {}) for claim in CLAIMS[:2]]
        results = np.array(Memo(parse.read_result).column(texts) if len(words) < 200 else [BLANK])
        if 2 * (results >= 0).sum() > (results != BLANK).sum():
            return [*found, ("result", results, {})]
        for winners in permutations(range(3), len(words)) if len(words) > 1 else ():
            codes = dict(zip(words, winners, strict=True))
            found.append(("result", np.array([codes.get(x, BLANK) for x in texts]), codes))
        return found

    def find_claims(self, trial: _Trial) -> float:
        """Note the columns with no role that agree with the coups, and give their evidence."""
        layout, coups, best = trial.reading.layout, trial.coups, dict.fromkeys(CLAIMS, 0.0)
        spare = layout.spare()[:100]
        for column in spare:
            name = layout.names[column]
            is_other = is_of_something_else(name) or re.search("(?i)init|first", name)
            claims = [] if is_other and column not in layout.maybe else self._as_claims[column]
            for claim, by_row, codes in claims:
                said, right = by_row[coups.rows], coups.right[:, CLAIMS.index(claim)]
                is_known = trial.judged & (right >= 0)
                is_tried = is_known & (said != BLANK)
                if claim in layout.asked or (codes and {*codes.values()} != {*right[is_tried]}):
                    continue
                passed, failed = ((is_tried & x).sum() for x in (said == right, said != right))
                bits = _bits(claim, is_tried, said == right)
                is_named = layout.maybe.get(column) == claim
                if is_named and not codes:
                    agrees = failed < 3 or failed <= passed
                elif is_named or layout.suggests(column, claim):
                    agrees = bits >= _CLEAR
                else:
                    agrees = bits >= _CLEAR + log2(len(spare) * (6 if codes else 1))
                    agrees &= passed >= 9 * failed and 2 * passed > is_known.sum()
                if agrees:
                    trial.found[column], best[claim] = (claim, codes), max(best[claim], bits)
        return sum(bits for claim, bits in best.items() if not layout.columns(claim))

    def trial(self, reading: Reading, prior: float) -> _Trial:
        coups = self.coups(reading)
        can_be_lost = not (self._options.card_order or reading.is_order_lost)
        is_run = reading.layout.shape == "run"  # in which every draw is legal
        if can_be_lost and reading.zero == "card" and not is_run and _are_sorted(coups.hands):
            return self.trial(replace(reading, is_order_lost=True), prior)
        flat, judged = coups.hands.reshape(len(coups), -1), coups.lost.copy()
        distinct = list({row.tobytes(): at for at, row in enumerate(flat)}.values())
        judged[distinct] |= (flat[distinct] != NO_CARD).any(axis=1)
        trial, is_sound = _Trial(reading, prior, coups, judged), coups.legal.copy()
        trial.score = 0 if is_run else _bits("draws", judged, coups.legal)
        for index, claim in enumerate(CLAIMS):
            is_right = coups.whole & (coups.wrong_claims[:, index] < 0)
            trial.score += _bits(claim, judged & (coups.logged[:, index] >= 0), is_right)
            is_sound &= is_right
        trial.failed = int((judged & ~is_sound).sum())
        trial.score += self.find_claims(trial) + _CLEAN * (not trial.failed)
        return trial

    def with_zeros(self, trial: _Trial) -> list[_Trial]:
        """A trial, and those in which a third 0 is no card, if the log seems to use it so."""
        reading, hands = trial.reading, trial.coups.hands[trial.judged]
        firsts, thirds, no_card = hands[:, :, :2], hands[:, :, 2], self._options.no_card
        zeros, is_stated = int((thirds == ANY_TEN).sum()), no_card == "0"
        is_spare = not (firsts == ANY_TEN).any() and (is_stated or (VALUE[firsts] == 0).any())
        has_no_gaps = 10 * (thirds == NO_CARD).sum() < len(hands)
        if not zeros or not (is_stated or (no_card is None and (is_spare or has_no_gaps))):
            return [trial]
        others, unusual = [replace(reading, zero="either")], min(trial.prior, 0)
        if is_spare:  # tens are written otherwise
            others = [replace(reading, spelling=replace(reading.spelling, no_card="0"))]
        elif reading.layout.columns("cards") and reading.order != "hands":
            others.append(replace(reading, zero="padding"))
        if is_stated or (is_spare and zeros > 2):
            return [self.trial(x, unusual if at else trial.prior) for at, x in enumerate(others)]
        if is_spare or zeros > 0.45 * thirds.size:  # tens are 31% of the cards
            trial.prior = unusual
        return [trial, *(self.trial(other, unusual) for other in others)]

    def trials(self, base: Reading) -> list[_Trial]:
        """One for each reading that gives other coups than those before it."""
        options, trials = self._options, dict[bytes, _Trial]()
        base = replace(base, is_order_lost=options.card_order == "lost")
        for placement in base.layout.placements or [{}]:
            layout = base.layout.with_roles(placement)
            orders, spellings = _orders(layout, options), _spellings(layout, options)
            within = [False, True] if base.backwards and layout.shape == "part" else [False]
            is_plain = len(within) == 1 and (not placement or ("cards" in placement and not orders))
            placed = replace(base, layout=layout, keeps_places=_keeps_places(layout, options))
            for spelling, order, is_reversed in product(spellings, orders or ["deal"], within):
                reading = replace(placed, spelling=spelling, is_reversed_within=is_reversed)
                prior = min(orders.get(order, _CLEAR), _CLEAR * (is_plain and spellings[spelling]))
                for trial in self.with_zeros(self.trial(replace(reading, order=order), prior)):
                    trials.setdefault(trial.coups.hands[:, :, :4].tobytes(), trial)
        return list(trials.values())


def _are_sorted(hands: Array) -> bool:
    """Whether every hand is in order of size, by any of the usual measures, beyond chance."""
    ranks, values = [card.rank or "T" for card in parse.CARDS], VALUE[:-1].tolist()
    by_rank = [list(map(order.index, ranks)) for order in (RANKS, RANKS[1:] + RANKS[:1], _AS_TEXT)]
    for key, sign in product([values, [x or 10 for x in values], *by_rank], (1, -1)):
        sizes = np.array([*key, np.nan])[hands[:, :, :3].reshape(-1, 3)] * sign
        if not (np.diff(sizes) < 0).any():
            held = {tuple(size for size in hand if size == size) for hand in sizes.tolist()}
            if sum(log2(len(set(permutations(hand)))) for hand in held) >= _SORTED:
                return True
    return False


def _spellings(layout: Layout, options: Options) -> dict[Spelling, bool]:
    """Those that the cells allow, each with whether it is the usual one for such cells."""
    # With 0 for tens too, it is the rules that say which zeros are no card.
    plain = Spelling(options.numbering, no_card=None if options.no_card == "0" else options.no_card)
    columns = layout.columns(*CARD_ROLES)
    cells = [each for column in columns for each in layout.cells(column, 1000 // len(columns))]
    words = [x for each in cells for x in card_words(each) if isinstance(x, str)]
    ranks = [word.rstrip("♠♥♦♣") for word in words if word != plain.no_card]
    numbers = Counter(int(rank) for rank in ranks if rank.isdecimal() and len(rank) < 7)
    if parse.mostly(parse.ENDS_IN_BRACKETS.fullmatch, list(map(label, cells))):
        return {plain: True, replace(plain, totals=True): False}
    if options.numbering or 10 * sum(rank in "ajqk" for rank in ranks) > len(ranks) or not numbers:
        return {plain: True}
    if len(layout.columns(*HANDS)) == 2 and len(words) < 1.2 * len(cells):  # cards run together
        digits, text = replace(plain, digits=True), " ".join(words)
        if "10" not in text or re.search("(?<!1)0", text):
            return {digits: True}
        return {plain: True} if re.search("[ajqk]", text) else {digits: False, plain: False}

    def fits(numbering: Numbering) -> bool:
        misfits = (count for x, count in numbers.items() if x and not numbering.rank(x))
        return sum(misfits) <= numbers.total() // 30

    is_padded = not numbers[0] and any(re.fullmatch("0[1-9]", word) for word in words)
    from_one = replace(plain, numbering=_FROM_ONE) if is_padded else plain
    if sum(numbers[x] for x in numbers if x > 10) <= numbers.total() // 90:
        return {from_one: True}
    usual = {from_one: not numbers[0] or numbers[13] > 0} if fits(_FROM_ONE) else {}
    if numbers[14] and not numbers[1] and fits(_ACE_HIGH):
        usual = {replace(plain, numbering=_ACE_HIGH): True}
    # Of numberings that give these numbers the same ranks, the first stands for all.
    by_ranks = {tuple(map(x.rank, numbers)): x for x in _NUMBERINGS[::-1] if fits(x)}
    varied = [x for ranks, x in by_ranks.items() if 2 * len(set(ranks)) >= min(len(ranks), 13)]
    others = [replace(plain, numbering=each) for each in _NUMBERINGS if each in varied]
    return usual | {each: False for each in others if each not in usual} or {plain: False}


def _orders(layout: Layout, options: Options) -> dict[str, float]:
    """Those that are open, each with its prior. There are none if each card's side is known."""
    cells = [each for column in layout.columns("cards") for each in layout.cells(column)[:20]]
    marks, order = Counter(card_words(each)[0] for each in cells), options.card_order
    is_sided = 2 * (marks[parse.PLAYERS] + marks[parse.BANKERS] + marks[parse.BURNED]) > len(cells)
    if is_sided or not cells or layout.columns("side") or layout.shape == "run":
        if order not in (None, "deal", "lost"):
            stated = argument("card_order", order)
            raise layout.refusal(f" says whose each card is, so {stated} does not fit. Drop it.")
        return {}
    if order and order != "lost":
        return {order: _CLEAR}
    if order or 2 * marks[parse.FIRST_HAND] > len(cells):
        return {"hands": _CLEAR, "banker-first": 0}
    return dict.fromkeys(ORDERS, 0.0) | dict.fromkeys(_RARE_ORDERS, -_CLEAR) | {"deal": _CLEAR}


def _keeps_places(layout: Layout, options: Options) -> bool:
    """Whether each card of a list has its own place, where other logs close up and pad the end.

    About two in five coups of five cards then leave an earlier place empty.
    """
    gaps, rows = {NO_CARD, options.no_card}, layout.rows(layout.columns("cards"))
    dealt = [[word not in gaps for each in row for word in card_words(each)] for row in rows]
    fives = [places for places in dealt if sum(places) == 5]
    return layout.shape == "coup" and 10 * sum(not all(x[:5]) for x in fives) > len(fives)


def _stated(reading: Reading) -> dict[str, str]:
    """For each thing that a log may leave open, the option that states this reading of it."""
    layout, spelling = reading.layout, reading.spelling
    columns = {
        role: ",".join(layout.names[x] if layout.spread else str(x + 1) for x in at)
        for role in CARD_ROLES
        if (at := layout.columns(role))
    }
    order = "lost" if reading.is_order_lost else reading.order
    is_none = reading.zero != "card" or spelling.no_card == "0"
    return {
        "which columns hold whose cards": column_advice(**columns),
        "in which order its cards are listed": argument("card_order", order),
        "how its cards are numbered": argument("numbering", str(spelling.numbering or _FROM_ONE)),
        "whether a third 0 is a card": argument("no_card", "0" if is_none else "x"),
    }


def _winner(layout: Layout, options: Options, trials: list[_Trial]) -> tuple[_Trial, str]:
    """The trial that clearly leads, and its evidence in words."""
    is_sided = len({trial.reading.order for trial in trials}) == 1 and not layout.placements
    usual = [trial for trial in trials if trial.prior >= _CLEAR][:1]
    is_stated = options.numbering or not trials[0].reading.spelling.numbering
    if len(trials) == 1 and is_sided and (usual or (is_stated and trials[0].score >= 0)):
        return trials[0], ""
    if usual and is_sided:  # headings that are plain yield only to a reading that is borne out
        trials = [trial for trial in trials if trial is usual[0] or trial.score > _CLEAR]
    best, *others = sorted(trials, key=lambda trial: -trial.score - trial.prior)
    coups, is_usual = int(best.judged.sum()), best.prior >= _CLEAR
    is_credible = best.score >= _CLEAR + log2(len(trials))
    if is_usual:
        is_credible = is_sided or best.score > 0 or best.failed <= max(2, 0.4 * coups)
    lead = best.score + best.prior - max((x.score + x.prior for x in others), default=-inf)
    if is_credible and lead >= _CLEAR - 1e-9:
        if is_usual and is_sided:
            return best, ""
        if is_usual and any(other.score >= best.score for other in others):
            return best, f" (assumed; {argument('card_order')} changes it)"
        return best, f", as {coups - best.failed:,} of the first {coups:,} coups bear out"

    # What is open is where the trials differ from the plain reading of the named columns.
    stated = [_stated(x) for x in (Reading(layout), *(trial.reading for trial in trials))]
    topics = [x for x in stated[0] if len({each[x] for each in stated}) > 1] or [*stated[0]][2:3]
    choices = [
        f"{' '.join(map(_stated(trial.reading).__getitem__, topics))} "
        f"(under which {trial.failed:,} fail)"
        for trial in [best, *others[:1]]
    ]
    first, what = f"its first {how_many(coups, 'coup')}", listed(topics, "or")
    if layout.shape == "run" or best.score > 0:
        advice = listed(choices, "or")
        raise layout.refusal(f" does not say {what}, and {first} cannot settle it. Give {advice}.")
    raise layout.refusal(
        f" does not say {what}, and no reading of {first} is borne out by the rules. The best is "
        f"{choices[0]}. Give that if it is right, {argument('tableau')} for a game with other "
        f"rules, or {argument('columns')} if the cards are elsewhere; {column_advice(cards='')} "
        "says that there are none."
    )


def _with_usual_texts(reading: Reading, sample: Chunk) -> Reading:
    """Note what the rows of coups say, by which other rows are told from them."""
    layout = reading.layout
    telling = [x for x in layout.columns(*CARD_ROLES) if layout.cells(x)] or layout.columns(
        "result"
    )
    by_row = enumerate(zip(*(sample.columns[column] for column in telling), strict=True))
    rows = [row for row, cells in by_row if any(x not in ("", None, []) for x in cells)]
    events = {cell_text(sample.columns[x][row]) for x in layout.columns("event") for row in rows}
    if not rows or len(events) > 10:
        layout, events = layout.with_roles({"event": []}), set()
    rows = rows[:200]
    said = Counter(cell_text(sample.columns[x][row]) for x in layout.spare()[:100] for row in rows)
    usual = {
        text for text, times in said.items() if 4 * times > len(rows) and parse.read_remark(text)
    }
    return replace(reading, layout=layout, usual_texts=frozenset(usual | events))


def _require_readable(layout: Layout, options: Options) -> None:
    """A column of which no cell can be read is not what it was taken for."""
    memo = Spelling(options.numbering, no_card=options.no_card).memo()

    def is_read(role: str, each: Any) -> bool:
        if role in CLAIMS:
            return (parse.read_result if role == "result" else parse.read_number)(each) >= 0
        return bool(parse.count_cards(each)) or parse.UNREADABLE not in memo.column([each])[0]

    for role in (*CARD_ROLES, "burn", *CLAIMS) if layout.shape != "results" else ():
        for column in layout.columns(role):
            cells = [each for each in layout.cells(column) if not is_blank(each)]
            where = quote(layout.names[column])
            if role in CARD_ROLES and (dates := list(filter(parse.is_date, cells))):
                raise layout.refusal(
                    f": {where} holds the date {quote(cell_text(dates[0]))}. A spreadsheet turns a "
                    "hand such as 4-8 into a date, and which card came first is then lost. Import "
                    "the original with that column as text, or write hands as 4 8."
                )
            is_enough = len(cells) >= min(3, len(layout.sample.lines)) and layout.body.has_header
            if is_enough and not any(is_read(role, each) for each in cells):
                how = " Write a hand as in 'K 9 3' or 'Kh 9s'." if role in CARD_ROLES else ""
                raise layout.refusal(
                    f": no cell of {where} can be read as {MEANINGS[role]}; the first is "
                    f"{quote(cell_text(cells[0]))}.{how} Name the right column, or none, with "
                    f"{column_advice(**{role: '...'})}."
                )


def _without_cards(reading: Reading, judge: _Judge) -> _Trial:
    """Columns that may be totals or results are so unless they mostly contradict each other."""
    fuller = replace(reading, layout=reading.layout.with_claims(reading.layout.maybe))
    coups = judge.coups(fuller)
    wrong = int((coups.wrong_claims[:, 2] >= 0).sum())
    if wrong > 2 and 2 * wrong > len(coups) and reading.layout.columns("result"):
        fuller, coups = reading, judge.coups(reading)
    trial = _Trial(fuller, _CLEAR, coups, np.ones(len(coups), bool))
    judge.find_claims(trial)
    return trial


def _has_doubles(coups: Coups) -> bool:
    """Whether rows repeat the cards above them far more often than chance, or for other bets."""
    at = np.flatnonzero(coups.whole)
    flat = coups.hands.reshape(len(coups), -1)
    is_double = (flat[at[1:]] == flat[at[:-1]]).all(axis=1) & ~coups.starts_shoe[at[1:]]
    doubles, bets = at[1:][is_double], defaultdict[int, set[str]](set)
    for index, tickets in zip(coups.bets.coups, coups.bets.tickets, strict=True):
        bets[index] |= {name for ticket in tickets for name, _ in ticket.stakes}
    if len(doubles) and all(bets[x] and bets[x - 1] and bets[x] != bets[x - 1] for x in doubles):
        return True
    return len({row.tobytes() for row in flat[doubles]}) >= max(4, len(at) / 200)


def _shows_the_dealing(coups: Coups) -> bool:
    """Whether rows often add cards to those above them, until the coup is legal."""
    before, after = coups.hands[:-1], coups.hands[1:]
    goes_on = ((before == after) | (before == NO_CARD)).all(axis=(1, 2)) & ~coups.starts_shoe[1:]
    grows = goes_on & (before != after).any(axis=(1, 2)) & (before[:, :, 0] != NO_CARD).any(axis=1)
    ends = np.flatnonzero(grows & ~np.roll(grows, -1)) + 1
    return len(ends) > max(2, len(coups) / 50) and bool(coups.legal[ends].mean() > 0.8)


def _with_habits(reading: Reading, coups: Coups, options: Options) -> Reading:
    """What the coups show once they can be read: half of each, doubles, or tens with no rank."""
    layout, sizes = reading.layout, (coups.hands != NO_CARD).sum(axis=2)[~coups.lost]
    sizes = sizes[sizes.any(axis=1)]
    is_half = (sizes.min(axis=1) == 0) | ((sizes.sum(axis=1) < 4) & (len(sizes) > 2))
    if _shows_the_dealing(coups):
        raise layout.refusal(
            " shows each coup in several rows, some with only part of its cards, as a camera's "
            "frames do. Keep the last row of each coup."
        )
    if 2 * is_half.sum() > len(sizes):
        raise layout.half_a_log()
    lost = [at for at in np.flatnonzero(coups.lost).tolist() if at in coups.unreadable]
    if len(lost) > max(_FEW_SLIPS, _MOST_UNREAD * (len(lost) + len(sizes))):
        cells = (quote(text) for at in lost for text in coups.unreadable[at].values())
        raise layout.refusal(
            f": the cards of {len(lost):,} of its first {len(coups):,} coups cannot be read, as in "
            f"{listed([*dict.fromkeys(cells)][:3])}. Write ranks as A 2-9 T J Q K, with suits "
            "s h d c if known."
        )
    is_numbered = any(layout.suggests(column, "coup") for column in layout.columns("coup"))
    joins = layout.shape == "coup" and not (is_numbered or "coup" in layout.asked)
    texts = set(TEXT[np.unique(coups.hands)].tolist())
    is_by_value = "T" in texts and texts <= {"", *"0A23456789T"} and not reading.spelling.numbering
    any_ten = options.tens == "value" or (options.tens is None and is_by_value)
    spelling = replace(reading.spelling, any_ten=any_ten)
    return replace(reading, joins_doubles=joins and _has_doubles(coups), spelling=spelling)


def settle(layouts: Sequence[Layout], options: Options, tableau: Tableau) -> tuple[Reading, str]:
    """The reading of some tables that have one layout, and the evidence for it in words.

    Their first rows are played together, since a short table may show nothing alone.
    """
    layout, samples = layouts[0], [each.sample for each in layouts[:20]]
    most = _OPEN_ROWS if layout.placements else max(1000, len(samples[0].lines))
    by_column = zip(*([sample.lines, *sample.columns] for sample in samples), strict=True)
    lines, *columns = ([x for each in same for x in each][:most] for same in by_column)
    for column in layout.columns("result") if layout.shape != "results" else ():
        words = set(map(label, layout.cells(column)))
        if len(words) in (2, 3) and max(map(parse.read_result, words)) < 0:  # the cards may decode
            asked = {role: names for role, names in layout.asked.items() if role != "result"}
            layout = replace(layout, asked=asked, maybe=layout.maybe | {column: "result"})
            layout = layout.with_roles({"result": []})
    _require_readable(layout, options)
    cards = (each for column in layout.columns(*CARD_ROLES) for each in columns[column])
    reading = Reading(layout, has_cards=bool(layout.placements) or not all(map(is_blank, cards)))
    reading = in_sequence(_with_usual_texts(reading, sample := Chunk(lines, [*columns], {})))
    if reading.backwards:
        sample = Chunk(lines[::-1], [each[::-1] for each in columns], {})
    judge = _Judge(sample, options, tableau)
    if reading.has_cards:
        trial, evidence = _winner(layout, options, judge.trials(reading))
        reading = _with_habits(trial.reading, trial.coups, options)
    else:
        trial, evidence = _without_cards(reading, judge), ""
        reading = trial.reading
    layout = reading.layout.with_claims({at: claim for at, (claim, _) in trial.found.items()})
    codes = {column: codes for column, (_, codes) in trial.found.items() if codes}
    reader = Reader(reading := replace(reading, layout=layout, codes=codes), tableau)
    next(reader.coups([sample]), None)
    return reading, "; ".join(_phrases(reading, evidence, reader.first_remark))


def _phrases(reading: Reading, evidence: str, remark: str) -> Iterator[str]:
    layout, spelling = reading.layout, reading.spelling

    def named(role: str) -> str:
        first, *others = [layout.names[column] for column in layout.columns(role)] or [""]
        is_span = len(others) > 2 and set(np.diff(layout.columns(role))) == {1}
        return f"{first} to {others[-1]}" if is_span else ", ".join([first, *others])

    is_bare = not (layout.body.has_header or layout.placements or layout.asked)
    where = "" if is_bare else f" in {named('cards')}"
    if not reading.has_cards:
        cards = "no cards"
    elif layout.shape == "run":
        cards = f"a run of cards{where}, dealt by the tableau from the first card, with none burned"
    elif layout.columns("player"):
        cards = "; ".join(f"{MEANINGS[side]} in {named(side)}" for side in HANDS)
    elif _orders(layout, Options()):
        cards = f"cards {_ORDER_WORDS.get(reading.order, f'in the order {reading.order}')}{where}"
    else:
        cards = f"cards{where}, marked with their sides"
    habits = {
        "with each coup over several rows": layout.shape == "part",
        "in no order within each hand": reading.is_order_lost,
        f"numbered {spelling.numbering}": spelling.numbering,
        "a digit to a card": spelling.digits,
        "each hand followed by its total": spelling.totals,
        "with 0 for no card": spelling.no_card == "0",
        "with a third 0 as a card only where the rules draw one": reading.zero != "card",
    }
    yield ", ".join([cards, *(habit for habit, holds in habits.items() if holds)]) + evidence
    for role, meaning in MEANINGS.items():
        if role not in (*CARD_ROLES, "time") and layout.columns(role):
            yield f"{meaning} in {named(role)}"
        for codes in reading.codes.values() if role == "result" else ():
            yield ", ".join(f"{code} is {WINNERS[at].title()}" for code, at in codes.items())
    for role, sources in layout.wagers.sources.items():
        names = ", ".join(source.name for source in sources)
        yield f"{MEANINGS.get(role, f'the {role}')} in {names}"
    spare = layout.body.carried(set(range(layout.body.width)) - set(layout.spare()))
    notes = {
        "newest first, so read from the end": reading.backwards,
        "rows that repeat the cards above are one coup": reading.joins_doubles,
        "the rows of several shoes are mixed": reading.mixes_shoes,
        "each list of coups is taken as a shoe": named("shoe") == layout.body.part.group,
        f"a shoe starts where {named('new shoe')} is true": layout.columns("new shoe"),
        f"10 is any ten-valued card ({argument('tens', 'rank')} says otherwise)": spelling.any_ten,
        f"not used: {', '.join(spare)}": spare,
        f"rows that are not coups are passed over, as is {remark}": remark,
    }
    yield from (note for note, holds in notes.items() if holds)


def unchecked(reading: Reading) -> Iterator[str]:
    """What a reading leaves unchecked, as warnings."""
    layout = reading.layout
    if layout.shape == "run":
        yield "Draws were not checked: a run of cards does not show who drew."
    if reading.zero != "card":
        yield "A wrong draw of a ten cannot be seen: 0 stands both for a ten and for no card."
    missing = {claim for claim in CLAIMS if not (layout.columns(claim) or claim in layout.asked)}
    for column in layout.spare():
        name, claim = layout.names[column], layout.maybe.get(column)
        if all(map(is_blank, layout.cells(column))) or name in layout.wagers.unread:
            continue
        if claim == "result" or (layout.suggests(column, "result") and "result" in missing):
            yield f"Winners were not checked in {quote(name)}, which does not say who won."
        is_total = any(layout.suggests(column, f"{side} total") for side in HANDS)
        is_total |= bool(re.fullmatch("(?i)scores?|totals|points", name))
        if is_total and (claim or missing - {"result"}):
            advice = column_advice(player_total="...", banker_total="...")
            yield f"Totals were not checked in {quote(name)}. If it holds them, give {advice}."
    if not layout.has_vectors:  # those have a column for each bet
        yield from layout.wagers.warnings()
