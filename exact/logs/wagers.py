"""The bets in a log: which columns hold them, what their names mean, and their amounts."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from exact.bets.bet import Bet, catalogue_bet
from exact.common.errors import InputError, quote, some_of, suggest
from exact.common.toml_file import name_key
from exact.game.coup import WINNERS
from exact.logs.cells import Memo, is_blank, read_winner, words_of
from exact.logs.coups import UNREADABLE_CELL, Ticket
from exact.reading.part import Fields, cell_text, flat_columns, squashed, unpacked
from exact.reading.tables import Body, column_advice, column_indices

PAY_ROLES = ("net", "returned", "pay")  # the last could be either of the others
WAGER_ROLES = ("bet", "stake", *PAY_ROLES[:2])

_MOST_TICKETS = 5000  # that are remembered
_CODES = "usd|eur|gbp|hkd|mop|sgd|aud|cad|cny|rmb|jpy|krw|php|chf"
_CURRENCY = re.compile(
    rf"\b(?:[a-z]{{1,2}}(?=\$)|{_CODES})|(?<=[0-9 ])(?:{_CODES}|units?)\b|[$€£¥₩₱₹元]"
)
_SIGNED = re.compile(r"\((.*)\)|-(.*)|(.*)-|\+?(.*)", re.DOTALL)
_AMOUNT = re.compile(
    r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?|[0-9]+/[1-9][0-9]*"
    r"|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+(?:\.[0-9]*)?"
)


@lru_cache(maxsize=4096)
def _amount(text: str, decimal_comma: bool) -> Fraction | None:
    text = unicodedata.normalize("NFKC", text).lower()
    signed = _SIGNED.fullmatch(re.sub("[−–]", "-", _CURRENCY.sub("", text)).strip())
    assert signed and signed.lastindex
    size, sign = signed[signed.lastindex].strip(), 1 if signed.lastindex == 4 else -1
    size = size.translate(str.maketrans(".,", ",.")) if decimal_comma else size
    is_amount = len(text) <= 60 and _AMOUNT.fullmatch(size)
    return sign * Fraction(re.sub("[,' ]", "", size)) if is_amount else None


def read_money(cell: Any, decimal_comma: bool = False) -> Fraction | None:
    """None if it is no amount. `decimal_comma` decides only where both readings are possible.

    >>> [str(read_money(cell)) for cell in ("$1,000", "(25)", "9,50 €", "-HK$ 1.5", "won")]
    ['1000', '-25', '19/2', '-3/2', 'None']
    """
    amount = _amount(text := cell_text(cell)[:61], decimal_comma)
    return _amount(text, not decimal_comma) if amount is None else amount


def _has_decimal_commas(cells: Sequence[Any]) -> bool:
    """Whether these show that 1.250 is over a thousand, and 1,250 is under two."""
    texts = {cell_text(cell)[:61] for cell in cells}
    fails = {(_amount(text, False) is None, _amount(text, True) is None) for text in texts}
    return (True, False) in fails and (False, True) not in fails


_OF_BETS = (
    "(side|main)?(bet|wager)s?|tickets?|[下投]注(金?[额額]|[类類]型|[项項]目?)?|apuesta|aposta|wette"
    "|pari|puntata|ставка|[베배]팅(금?액)?|ベット額?|賭け金?"
)
_OF_A_NAME = "on|type|name|kind|side|spot|area|position|selection|market"
# The first that fits any word of a heading gives its role: "bet_net" is no stake.
_OF_AMOUNTS = {
    "net": "net(win)?|profit|pnl|pl|winloss|loss|盈[亏虧]|[输輸][赢贏]"
    "|net[ot]o?|lucro|손익|損益|収支",
    "returned": "return(ed|s)?",
    "pay": "pay(out|off|ment)?s?|paid|win|won|winnings|prize|派彩|ganancia|ganho|gewinn"
    "|auszahlung|gain|vincita|выигрыш|выплата|수익|당첨금|配当",
    "stake": f"stake[sd]?|wagered|amount|amt|size|units?|betamount|金[额額]|{_OF_BETS}"
    "|import[eo]|monto|einsatz|betrag|mise|montant|сумма|금액",
}
_OF_COMMISSION = "comm?(ission)?|vig(orish)?|佣金|抽水|comisi[oó]n|kommission|комиссия|커미션"
_OF_NO_ONE_BET = (
    "id|no|num|number|count|time|at|status|min|max|limit|balance|running|cumulative|streak|rate"
    r"|odds|edge|chance|prob\w*|expected|exact|favourable|prev\w*|last|next|house|casino"
)


def _has_word(pattern: str, name: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words_of(name))


def _stem(name: str) -> str:
    """A name without the words that give its role: "banker" from "Banker bet" or "banker_net"."""
    name = re.sub("(?i)(after|before|of)[ _]?commission", "", name)
    words, of_roles = words_of(name), "|".join([*_OF_AMOUNTS.values(), _OF_A_NAME, "result"])
    is_side_bet = words[:1] == ["side"] and len(words) > 1
    return " ".join(["side"] * is_side_bet + [x for x in words if not re.fullmatch(of_roles, x)])


def amount_role(name: str) -> str | None:
    """
    >>> [amount_role(name) for name in ("bets.net", "Banker bet", "winAmount", "bet_id")]
    ['net', 'stake', 'pay', None]
    """
    if _has_word(_OF_NO_ONE_BET, name) or words_of(name)[-1:] in (["size"], ["units"]):
        return "stake" if re.fullmatch("(bet|wager|stake)(size|units)", squashed(name)) else None
    return next((role for role, words in _OF_AMOUNTS.items() if _has_word(words, name)), None)


def _is_commission(name: str) -> bool:
    """
    >>> [_is_commission(name) for name in ("Commission paid", "Net of commission", "vig_rate")]
    [True, False, False]
    """
    before, *after = re.split(rf"\b(?:{_OF_COMMISSION})\b", " ".join(words_of(name)), maxsplit=1)
    is_amount = amount_role(before) not in PAY_ROLES and not _has_word(_OF_NO_ONE_BET, name)
    return bool(after) and is_amount


def named_bet(name: str, chosen: Sequence[Bet] = (), is_seven_up: bool = False) -> Bet | None:
    """One of the chosen bets, or else one from the catalogue. A name is never taken for a file."""
    by_name = {name_key(other): bet for bet in chosen for other in (bet.name, *bet.also_called)}
    by_name |= {name_key(bet.key): bet for bet in chosen}
    for spelling in (name[:200], _stem(name).removeprefix("side ")):
        side = read_winner(spelling)
        key = WINNERS[side] if side >= 0 else name_key(spelling)
        listed = None if key in by_name and side < 0 else catalogue_bet(key)
        bet = by_name.get(key) or (listed and by_name.get(listed.key))
        if side >= 0 and is_seven_up and bet in (None, listed):
            return by_name.get(f"seven-up-{key}") or catalogue_bet(f"seven-up-{key}")
        # At a table with no commission, a log still says "Banker".
        mains = (x for x in chosen if any(y.when == "tie" and y.pays == 0 for y in x.lines))
        variants = [each for each in mains if side >= 0 and key in words_of(each.name)]
        if found := bet or (variants[0] if len(variants) == 1 else listed):
            return found
    return None


def _records(cell: Any) -> Fields | None:
    """The fields of a cell that lists records. None if it holds anything else."""
    if is_blank(cell):
        return {}
    with suppress(InputError):  # it is nested too deep, or has a key twice
        items = unpacked(cell)
        if isinstance(items, list) and all(isinstance(item, dict) for item in items):
            return flat_columns(items)
    return None


class Source(NamedTuple):
    """A column, or with a `key` that field of the records which it lists."""

    column: int
    key: str
    name: str
    cells: list[Any]
    role: str | None = None

    @property
    def set(self) -> tuple[int | None, str]:
        """What it shares with the other sources that are about the same stake."""
        return self.column if self.key else None, _stem(self.key or self.name)


def _role(name: str, cells: list[Any]) -> str | None:
    """It is "?" for what may be about bets, but cannot be read as any part of one."""
    role, is_a_name = amount_role(name), _has_word(_OF_A_NAME, name.rpartition("_")[2])
    if not (role or is_a_name):
        return None
    amounts = {read_money(cell) for cell in cells[:200] if not is_blank(cell)}
    if any(cell_text(cell) == "[]" for cell in cells) and not amounts:
        return role and "?"  # it may yet list bets
    if not amounts:  # the bets may start further down
        return "bet" if squashed(name) == "bet" else role
    if amounts == {None}:
        names = list(dict.fromkeys(map(cell_text, cells)))[:20]
        if role in ("stake", None) and any(map(named_bet, names)):
            return "bet"
        has_digits = any(map(str.isdigit, "".join(names)))
        return "?" if role and (has_digits or _has_word(_OF_BETS, name)) else None
    if role == "pay" and amounts <= {0, 1, 2, 3} and _has_word("win|won", name):
        return None  # the winner's code
    return "net" if role == "pay" and any(x and x < 0 for x in amounts) else role


def _sources(body: Body, column: int) -> list[Source]:
    name, cells = body.name(column), body.column(column)
    fields: dict[str, list[Any]] = {}
    for cell in cells if any(cell_text(cell).startswith("[") for cell in cells[:20]) else ():
        for key, values in (_records(cell) or {}).items():
            fields.setdefault(key, []).extend(values)
    inner = [Source(column, key, f"{name}.{key}", x, _role(key, x)) for key, x in fields.items()]
    if any(source.role for source in inner):
        return inner
    return [*inner, Source(column, "", name, cells, _role(name, cells))]


def _named(asked: str, sources: list[Source], body: Body) -> list[Source]:
    """What the user means by a name, a number or a range."""
    if re.fullmatch("[0-9-]+", asked):
        columns = column_indices([asked], [], body.part)
        return [Source(at, "", body.name(at), body.column(at)) for at in columns]
    for name, source in [(x.name, x) for x in sources] + [(x.key, x) for x in sources]:
        if squashed(name) == squashed(asked):
            return [source]
    column, _, key = asked.rpartition(".")
    for source in sources:
        if squashed(source.name) == squashed(column) and all(map(is_blank, source.cells)):
            return [Source(source.column, key, asked, [])]  # its first lists are empty
    hint = suggest(asked, [source.name for source in sources])
    raise InputError(f"{body.part.name} has no column or field {quote(asked)}. {hint}")


class Stake(NamedTuple):
    """With no source for the `bet`, the heading of the `amount` names it."""

    bet: Source | None
    amount: Source
    pay: Source | None


@dataclass(frozen=True)
class Wagers:
    """Where a log's bets are. `unread` has the names of what looks like more of them.

    A `commission` that is logged apart may or may not have been taken from the pay.
    """

    stakes: tuple[Stake, ...] = ()
    shared_pay: Source | None = None  # one for all the stakes of a row
    pay_role: str = ""
    decimal_comma: bool = False
    unread: tuple[str, ...] = ()
    commission: Source | None = None

    @cached_property
    def sources(self) -> dict[str, list[Source]]:
        bets, amounts, pays = ([x[at] for x in self.stakes] for at in range(3))
        found = {"bet": bets, "stake": amounts, self.pay_role: [*pays, self.shared_pay]}
        found["commission"] = [self.commission]
        return {role: list(filter(None, each)) for role, each in found.items() if any(each)}

    @cached_property
    def columns(self) -> list[int]:
        return sorted({source.column for each in self.sources.values() for source in each})

    def _ticket(self, logged: tuple[tuple[tuple[str, str, str], ...], str]) -> Ticket:
        texts, commission = logged
        stakes, faults, pay = [], [], texts[0][2]
        for name, text, _ in texts:
            amount = read_money(text, self.decimal_comma)
            if (amount is None and not is_blank(text)) or (amount and amount < 0):
                faults.append((UNREADABLE_CELL, f"{quote(text)} is no stake"))
            elif amount:
                stakes.append((name, amount))
        paid = read_money(pay, self.decimal_comma)
        if paid is None and not is_blank(pay):
            faults.append((UNREADABLE_CELL, f"{quote(pay)} is no amount of money"))
        if paid and not (stakes or faults):
            faults.append(("A pay has no stake", f"{quote(pay)} is logged"))
        charged = abs(read_money(commission, self.decimal_comma) or Fraction(0))
        return Ticket(texts, () if faults else tuple(stakes), paid, tuple(faults), charged)

    def memo(self) -> Memo[tuple[Ticket, ...]]:
        """The tickets of a row, by its cells in the `columns`."""
        tickets = Memo(self._ticket, _MOST_TICKETS)

        def tickets_of(row: tuple[Any, ...]) -> tuple[Ticket, ...]:
            cells, found = dict(zip(self.columns, row, strict=True)), []
            for stake in self.stakes:
                column, key, name, *_ = stake.amount
                listed = _records(cells[column]) if key else {"": [None]}
                if listed is None or (listed and key not in listed):
                    rule = f"{quote(cell_text(cells[column]))} is no list with {quote(name)}"
                    return (Ticket((), (), None, ((UNREADABLE_CELL, rule),)),)
                for record in zip(*listed.values(), strict=True):
                    fields: dict[Any, Any] = cells | dict(zip(listed, record, strict=True))
                    bet, amount, pay = (
                        cell_text(x and fields.get(x.key or x.column)) for x in stake
                    )
                    if bet or amount or pay:
                        found.append((bet if stake.bet else name, amount, pay))
            commission = cell_text(self.commission and cells[self.commission.column])
            if not self.shared_pay:
                return tuple(tickets[(each,), commission] for each in found)
            if pay := cell_text(cells[self.shared_pay.column]):
                found[:1] = [(*(found[0][:2] if found else ("", "")), pay)]
            return (tickets[tuple(found), commission],) if found else ()

        return Memo(tickets_of, _MOST_TICKETS)

    def warnings(self) -> Iterator[str]:
        names = some_of([quote(name) for name in self.unread], 6) if self.unread else ""
        if names and not self.pay_role:
            advice = column_advice(bet="...", stake="...", net="...")
            yield f"Pays were not checked, though {names} may hold bets. If so, give {advice}."
        elif names:
            advice = column_advice(stake="...,...", net="...,...")
            yield f"More bets or pays may be in {names}, and were not checked. Give {advice}."


def _partners(stakes: list[Source], others: list[Source]) -> list[Source | None]:
    """For each stake, the one other source of its set."""
    sets = ([x for x in (*stakes, *others) if x.set == stake.set] for stake in stakes)
    return [each[1] if len(each) == 2 and each[1] in others else None for each in sets]


def find_wagers(body: Body, spare: Sequence[int], asked: Mapping[str, list[str]]) -> Wagers:
    """The columns that the user named, and those of the `spare` ones whose headings are plain."""
    if asked.get("stake") == []:
        return Wagers()
    sources = [source for column in spare for source in _sources(body, column)]
    named = asked.keys() & WAGER_ROLES
    given = {role: [x for y in asked[role] for x in _named(y, sources, body)] for role in named}
    taken = [source for each in given.values() for source in each]
    free = [x for x in sources if x.role and not _has_word("total", x.name)]
    charges = [x for x in sources if not x.key and _is_commission(x.name)]
    free = [x for x in free if x[:2] not in (source[:2] for source in taken + charges)]
    found = {role: [x for x in free if x.role == role] for role in ("bet", "stake", *PAY_ROLES)}
    if has_pays := named & set(PAY_ROLES):
        found |= {role: [] for role in PAY_ROLES}
    found |= given
    filled = [role for role in PAY_ROLES if any(source.cells for source in found[role])]
    role = next((role for role in (*filled, *PAY_ROLES) if found[role]), "")
    amounts, names, pays = found["stake"], found["bet"], found.get(role, [])

    bets = _partners(amounts, names)
    if len(names) == len(amounts) and (given.get("bet") or len(names) == 1):
        bets = list(names)
    if "stake" not in given and len(amounts) > 1:  # those whose bets can be told
        told = [at for at, x in enumerate(amounts) if bets[at] or named_bet(x.name)]
        amounts, bets = [amounts[at] for at in told], [bets[at] for at in told]
    is_for_all = len(pays) == 1 and not pays[0].key and (has_pays or not pays[0].set[1])
    shared = pays[0] if is_for_all and (len(amounts) > 1 or any(x.key for x in amounts)) else None
    own: list[Source | None] = [None] * len(amounts) if shared else _partners(amounts, pays)
    if not shared and len(pays) == len(amounts) and (has_pays or is_for_all):
        own = list(pays)

    stakes = tuple(map(Stake, bets, amounts, own))
    used = [source for stake in stakes for source in (*stake, shared) if source]
    is_apart = any(x and x.key and x.column != y.amount.column for y in stakes for x in y)
    if is_apart or any(source not in used for source in taken):
        raise InputError(
            "Each stake needs its own column, or a field in the same list as its bet and its pay. "
            "Name as many of each, in the same order: "
            f"{column_advice(bet='a,b', stake='c,d', net='e,f')}. One pay may cover all."
        )
    is_paid = bool(shared) or any(own)
    wanted = ["stake", "?", *([] if has_pays or is_paid else PAY_ROLES)]
    # A column such as "side" can help to read bets, but does not show that there are any.
    lone = [] if stakes else [x for x in names if _has_word(_OF_BETS, x.name)]
    unread = [x.name for x in free if x.cells and x not in used and (x.role in wanted or x in lone)]
    commas = _has_decimal_commas([cell for x in used if x not in bets for cell in x.cells])
    has_one_pay = shared or (is_paid and len(stakes) == 1 and not stakes[0].amount.key)
    commission = charges[0] if has_one_pay and charges and charges[0] not in used else None
    return Wagers(stakes, shared, role if is_paid else "", commas, tuple(unread), commission)
