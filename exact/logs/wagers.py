"""The bets in a log: which columns hold them, what their names mean, and their amounts."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from exact.bets.bet import Bet, catalogue_bet
from exact.common.errors import InputError, quote, some_of, suggest
from exact.common.toml_file import name_key
from exact.game.coup import WINNERS
from exact.logs.cells import is_blank, read_result, words_of
from exact.logs.coups import Wager
from exact.reading.part import Fields, cell_text, flat_columns, squashed, unpacked
from exact.reading.tables import Body, column_advice, column_indices

PAY_ROLES = ("net", "returned", "pay")  # the last could be either of the others
WAGER_ROLES = ("bet", "stake", *PAY_ROLES[:2])

_CODES = "usd|eur|gbp|hkd|mop|sgd|aud|cad|cny|rmb|jpy|krw|php|chf"
_CURRENCY = re.compile(
    rf"\b(?:[a-z]{{1,2}}(?=\$)|{_CODES})|(?<=[0-9 ])(?:{_CODES}|units?)\b|[$€£¥₩₱₹元]"
)
_SIGNED = re.compile(r"\((.*)\)|-(.*)|(.*)-|\+?(.*)", re.DOTALL)
_PLAIN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?|[0-9]+/[1-9][0-9]*")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+(?:\.[0-9]*)?")


def _amounts(cell: Any) -> list[Fraction | None]:
    """What a cell comes to with a decimal point, and with a decimal comma."""
    text = unicodedata.normalize("NFKC", cell_text(cell)[:61]).lower()
    signed = _SIGNED.fullmatch(re.sub("[−–]", "-", _CURRENCY.sub("", text)).strip())
    assert signed and signed.lastindex
    size, sign = signed[signed.lastindex].strip(), 1 if signed.lastindex == 4 else -1
    return [
        sign * Fraction(re.sub("[,' ]", "", each))
        if len(text) <= 60 and (_PLAIN.fullmatch(each) or _GROUPED.fullmatch(each))
        else None
        for each in (size, size.translate(str.maketrans(".,", ",.")))
    ]


def read_money(cell: Any, decimal_comma: bool = False) -> Fraction | None:
    """None if it is no amount. `decimal_comma` decides only where both readings are possible.

    >>> [str(read_money(cell)) for cell in ("$1,000", "(25)", "9,50 €", "-HK$ 1.5", "won")]
    ['1000', '-25', '19/2', '-3/2', 'None']
    """
    amounts = _amounts(cell)[:: -1 if decimal_comma else 1]
    return next((amount for amount in amounts if amount is not None), None)


def _has_decimal_commas(cells: Sequence[Any]) -> bool:
    """Whether these show that 1.250 is over a thousand, and 1,250 is under two."""
    readable = {tuple(x is not None for x in _amounts(cell)) for cell in set(map(cell_text, cells))}
    return (False, True) in readable and (True, False) not in readable


_OF_BETS = "(side|main)?(bet|wager)s?|tickets?|[下投]注"
_OF_A_NAME = "on|type|name|kind|side|spot|area|position|selection|market"
# The first that fits any word of a heading gives its role: "bet_net" is no stake.
_OF_AMOUNTS = {
    "net": "net(win)?|profit|pnl|pl|winloss|loss|盈[亏虧]|[输輸][赢贏]",
    "returned": "return(ed|s)?",
    "pay": "pay(out|off|ment)?s?|paid|win|won|winnings|prize|派彩",
    "stake": f"stake[sd]?|wagered|amount|amt|size|units?|betamount|金[额額]|{_OF_BETS}",
}
_OF_NO_ONE_BET = (
    "id|no|num|number|count|time|at|status|min|max|limit|balance|running|cumulative|streak|rate"
    r"|odds|edge|chance|prob\w*|expected|exact|favourable|prev\w*|last|next|house|casino"
)


def _has_word(pattern: str, name: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words_of(name))


def _stem(name: str) -> str:
    """A name without the words that give its role: "banker" from "Banker bet" or "banker_net"."""
    words = words_of(name)
    of_roles = "|".join([*_OF_AMOUNTS.values(), _OF_A_NAME, "result"])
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


def named_bet(name: str, chosen: Sequence[Bet] = (), is_seven_up: bool = False) -> Bet | None:
    """One of the chosen bets, or else one from the catalogue. A name is never taken for a file."""
    by_name = {name_key(other): bet for bet in chosen for other in (bet.name, *bet.also_called)}
    by_name |= {name_key(bet.key): bet for bet in chosen}
    for spelling in (name[:200], _stem(name).removeprefix("side ")):
        side = read_result(spelling)
        key = WINNERS[side] if side >= 0 else name_key(spelling)
        listed = None if key in by_name and side < 0 else catalogue_bet(key)
        bet = by_name.get(key) or (listed and by_name.get(listed.key))
        if side >= 0 and is_seven_up and bet in (None, listed):
            bet, listed = by_name.get(f"seven-up-{key}"), catalogue_bet(f"seven-up-{key}")
        # At a table with no commission, a log still says "Banker".
        variants = [
            each
            for each in chosen
            if key in words_of(each.name)
            and any(line.when == "tie" and line.pays == 0 for line in each.lines)
        ]
        if found := bet or (variants[0] if side >= 0 and len(variants) == 1 else listed):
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
    role: str | None
    cells: list[Any]

    @property
    def set(self) -> tuple[int | None, str]:
        """What it shares with the other sources that are about the same stake."""
        return self.column if self.key else None, _stem(self.key or self.name)


def _role(name: str, cells: list[Any]) -> str | None:
    role, is_a_name = amount_role(name), _has_word(_OF_A_NAME, name.rpartition("_")[2])
    if not (role or is_a_name):
        return None
    amounts = {read_money(cell) for cell in cells[:200] if not is_blank(cell)}
    if amounts == {None}:
        names = list(dict.fromkeys(map(cell_text, cells)))[:20]
        if role in ("stake", None) and any(map(named_bet, names)):
            return "bet"
        has_digits = any(map(str.isdigit, "".join(names)))
        return "?" if role and (has_digits or _has_word(_OF_BETS, name)) else None
    if role == "pay" and amounts <= {-1, 0, 1, 2, 3} and _has_word("win|won", name):
        return None  # the winner's code
    return "net" if role == "pay" and any(x and x < 0 for x in amounts) else role


def _sources(body: Body, column: int) -> Iterator[Source]:
    name, cells = body.name(column), body.column(column)
    fields: dict[str, list[Any]] = {}
    for cell in cells if any(cell_text(cell).startswith("[") for cell in cells[:20]) else ():
        for key, values in (_records(cell) or {}).items():
            fields.setdefault(key, []).extend(values)
    inner = [Source(column, key, f"{name}.{key}", _role(key, x), x) for key, x in fields.items()]
    yield from inner
    if not any(source.role for source in inner):
        is_empty = all(map(is_blank, cells))  # so far: it may yet list bets
        role = ("?" if cells and amount_role(name) else None) if is_empty else _role(name, cells)
        yield Source(column, "", name, role, cells)


def _named(asked: str, sources: list[Source], body: Body) -> list[Source]:
    """What the user means by a name, a number or a range."""
    if re.fullmatch("[0-9-]+", asked):
        columns = column_indices([asked], [], body.part)
        return [Source(at, "", body.name(at), None, body.column(at)) for at in columns]
    for name_of in (lambda x: x.name, lambda x: x.key):
        if found := [x for x in sources if squashed(name_of(x)) == squashed(asked)]:
            return found[:1]
    column, _, key = asked.rpartition(".")
    for source in sources:
        if squashed(source.name) == squashed(column) and all(map(is_blank, source.cells)):
            return [Source(source.column, key, asked, None, [])]  # its first lists are empty
    hint = suggest(asked, [source.name for source in sources])
    raise InputError(f"{body.part.name} has no column or field {quote(asked)}. {hint}")


class Stake(NamedTuple):
    """With no source for the `bet`, the heading of the `amount` names it."""

    bet: Source | None
    amount: Source
    pay: Source | None


@dataclass(frozen=True)
class Wagers:
    """Where a log's bets are. `unread` has the names of what looks like more of them."""

    stakes: tuple[Stake, ...] = ()
    shared_pay: Source | None = None  # one for all the stakes of a row
    pay_role: str = ""
    decimal_comma: bool = False
    unread: tuple[str, ...] = ()

    @property
    def sources(self) -> dict[str, list[Source]]:
        bets, amounts, pays = ([x[at] for x in self.stakes if x[at]] for at in range(3))
        found: Any = {"bet": bets, "stake": amounts, self.pay_role: [*pays, self.shared_pay]}
        return {role: list(filter(None, each)) for role, each in found.items() if any(each)}

    @property
    def columns(self) -> list[int]:
        return sorted({source.column for each in self.sources.values() for source in each})

    def read(self, cells: Mapping[int, Any]) -> tuple[Wager, ...] | None:
        """The bets of a row. None if a list of them cannot be read."""
        found = []
        for stake in self.stakes:
            listed: Fields | None = {"": [None]}
            if stake.amount.key:
                listed = _records(cells[stake.amount.column])
            if listed is None or (listed and stake.amount.key not in listed):
                return None
            for index in range(len(listed.get(stake.amount.key, ()))):
                fields = {key: values[index] for key, values in listed.items()}
                bet, amount, pay = (
                    cell_text(x and (fields.get(x.key) if x.key else cells[x.column]))
                    for x in stake
                )
                if bet or amount or pay:
                    found.append((bet if stake.bet else stake.amount.name, amount, pay))
        if self.shared_pay and (pay := cell_text(cells[self.shared_pay.column])):
            found[:1] = [(*(found[0][:2] if found else ("", "")), pay)]
        return tuple(found)

    def warnings(self) -> Iterator[str]:
        names = some_of([quote(name) for name in self.unread], 6) if self.unread else ""
        if names and not self.stakes:
            advice = column_advice(bet="...", stake="...", net="...")
            yield f"Pays were not checked, though {names} may hold bets. If so, give {advice}."
        elif names:
            advice = column_advice(stake="...,...", net="...,...")
            yield f"More bets or pays may be in {names}, and were not checked. Give {advice}."


def _partners(stakes: list[Source], others: list[Source]) -> list[Source | None]:
    """For each stake, the one other source of its set."""
    found = ([other for other in others if other.set == stake.set] for stake in stakes)
    return [each[0] if len(each) == 1 else None for each in found]


def find_wagers(body: Body, spare: Sequence[int], asked: Mapping[str, list[str]]) -> Wagers:
    """The columns that the user named, and those of the `spare` ones whose headings are plain."""
    if asked.get("stake") == []:
        return Wagers()
    sources = [source for column in spare for source in _sources(body, column)]
    given = {
        role: [source for name in asked[role] for source in _named(name, sources, body)]
        for role in WAGER_ROLES
        if role in asked
    }
    taken = [source[:2] for each in given.values() for source in each]
    free = [x for x in sources if x.role and x[:2] not in taken and not _has_word("total", x.name)]
    plain = {role: [x for x in free if x.role == role] for role in ("bet", "stake", *PAY_ROLES)}
    has_pays = given.keys() & set(PAY_ROLES)
    role = next((role for role in PAY_ROLES if (given if has_pays else plain).get(role)), "")
    amounts, names = given.get("stake", plain["stake"]), given.get("bet", plain["bet"])
    pays = (given if has_pays else plain).get(role, [])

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
    if any(source not in used for each in given.values() for source in each):
        raise InputError(
            "Each stake needs a column of its own, and the same number of bets and pays, in the "
            f"same order: {column_advice(bet='a,b', stake='c,d', net='e,f')}. One pay may cover all."
        )
    for stake in stakes:
        for field in (x for x in stake if x and x.key and x.set[0] != stake.amount.set[0]):
            raise InputError(
                f"{quote(field.name)} is in a list that {quote(stake.amount.name)} is not in. "
                "Name the stake in the same list."
            )
    is_paid = bool(shared) or any(own)
    wanted = ["stake", "?", *([] if has_pays or is_paid else PAY_ROLES)]
    unread = [x for x in free if x not in used and (x.role in wanted or _is_for_bets(x, stakes))]
    cells = [cell for source in used if source not in bets for cell in source.cells]
    return Wagers(
        stakes=stakes,
        shared_pay=shared if stakes else None,
        pay_role=role if is_paid else "",
        decimal_comma=_has_decimal_commas(cells),
        unread=tuple(source.name for source in unread),
    )


def _is_for_bets(source: Source, stakes: Sequence[Stake]) -> bool:
    """A column such as "side" can help to read bets, but does not show that there are any."""
    return not stakes and source.role == "bet" and _has_word(_OF_BETS, source.name)
