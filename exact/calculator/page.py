"""Putting the page together: its sources in `web/`, and the data that `web/data.js` describes."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from importlib.resources import files
from math import lcm
from string import Template

from exact.bets.bet import Bet, catalogue_bet, families, number_text
from exact.bets.choice import MAIN_BETS, BetsLike, choose_bets
from exact.bets.outcomes import one_game, outcomes, rules_for
from exact.bets.pays import MAX_PAY, PAY_WORDS
from exact.calculator.polynomials import DIGITS, Data, Polynomials
from exact.common.errors import InputError
from exact.common.numbers import Number
from exact.common.version import VERSION
from exact.engine.winners import require_playable, winners
from exact.game import cards
from exact.game.cards import DETAILS, KINDS, Card
from exact.game.counts import entries_of
from exact.game.coup import FEWEST_CARDS, MOST_CARDS, Coup, deal, outside_cards
from exact.game.shoe import INFINITE, MAX_DECKS, Shoe, as_shoe
from exact.game.tableau import PUNTO_BANCO, TOTALS, VALUES, Tableau, TableauLike, as_tableau
from exact.pricing.price import payout_name, table_rows

USUAL_BETS = (
    *MAIN_BETS,
    *("player-pair", "banker-pair", "either-pair", "perfect-pair"),
    *("lucky-6", "dragon-7", "panda-8", "dragon-bonus-player", "dragon-bonus-banker"),
    *("big", "small"),
)
MAX_ROWS = 1000  # in one return table

_STYLES = ("base.css", "table.css", "figures.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def page(
    shoe: Shoe | None = None,
    *,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
) -> str:
    """An exact calculator that runs in a browser with no network, as the text of an HTML file.

    It starts with the shoe given. It holds just the `bets`, or by default the whole catalogue,
    with the usual bets shown. The text is ASCII, so any encoding will do.

    >>> page(Shoe.decks(6), bets=["banker", "dragon-7"]).splitlines()[0]
    '<!doctype html>'
    """
    chosen = choose_bets(whole_catalogue() if bets is None else bets, commission, tie_pays)
    return page_of(shoe, chosen, tableau, is_catalogue=bets is None)


def whole_catalogue() -> list[Bet]:
    """In the order of the families. No file of the user's can stand in for one of them."""
    found = (catalogue_bet(name) for names in families().values() for name in names)
    return [bet for bet in found if bet]


def page_of(
    shoe: Shoe | None, bets: Sequence[Bet], tableau: TableauLike, is_catalogue: bool
) -> str:
    """A bet that the page cannot hold is refused or, in the catalogue, listed with the reason."""
    shoe, tableau = as_shoe(shoe), as_tableau(tableau)
    rules = tableau if is_catalogue else one_game(bets, tableau)
    require_playable(shoe, rules)
    polynomials = Polynomials()
    family_of = {name: family for family, names in families().items() for name in names}
    held, left_out = [], []
    for bet in bets:
        entry = _entry(bet, family_of[bet.key] if is_catalogue else "Bets")
        try:
            held.append(entry | _pricing(bet, rules, polynomials))
        except InputError as error:
            if not is_catalogue:
                raise
            left_out.append(entry | {"reason": str(error)})
    keys = [entry["key"] for entry in held]
    limits = {"count": cards.MAX_COUNT, "decks": MAX_DECKS, "pay": MAX_PAY, "text": cards.MAX_TEXT}
    data = {
        "start": _address(shoe),
        "notation": _notation(),
        "limits": limits | {"coup": MOST_CARDS},
        "rules": _rules(rules),
        "winners": polynomials.add(winners(rules)),
        "bets": held,
        "usual": [key for key in USUAL_BETS if key in keys] if is_catalogue else keys,
        "leftOut": left_out,
        "digits": DIGITS,
        "polynomials": polynomials.packed,
    }
    return _html(data)


def _entry(bet: Bet, family: str) -> Data:
    conditions = [f"Line {number}: {line.when}." for number, line in enumerate(bet.lines, 1)]
    settings = [f"Here {name} is {number_text(value)}." for name, value in bet.parameters.items()]
    return {
        "key": bet.key,
        "name": bet.name,
        "alsoCalled": bet.also_called,
        "family": family,
        "rule": " ".join([bet.rule or " ".join(conditions), *settings]),
    }


def _pricing(bet: Bet, tableau: Tableau, polynomials: Polynomials) -> Data:
    if rules_for(bet, tableau) != tableau:
        raise InputError(
            f"In its game Player starts with a {bet.player_starts_with}, so it needs a page of "
            f"its own: exact page --bet {bet.key}."
        )
    compiled = outcomes(bet, tableau)
    rows = table_rows(bet, (payout for outcome in compiled.each for payout in outcome.weights))
    if len(rows) > MAX_ROWS:
        raise InputError(
            f"{bet.name} can pay in {len(rows):,} ways, and a page shows up to {MAX_ROWS:,}. "
            "Leave it out."
        )
    # Where the highest line is paid, or all of them, a pay also decides other rows.
    editable = {(index,) for index in bet.fixed_pays if bet.paid == "first"}
    row_of = {payout: row for row, payout in enumerate(rows)}
    cases = lcm(*(outcome.cases for outcome in compiled.each))
    return {
        "fee": str(bet.fee),
        "takesCommission": bet.key == "banker" and bet.in_catalogue,
        "rows": [
            {
                "name": payout_name(bet, row),
                "pays": str(row.pays),
                "editable": row.lines in editable,
            }
            for row in rows
        ],
        "events": polynomials.add(compiled.polynomial),
        "cases": str(cases),
        "payouts": [
            [(row_of[paid], str(n * cases // each.cases)) for paid, n in each.weights.items()]
            for each in compiled.each
        ],
    }


def _address(shoe: Shoe) -> str:
    """The shoe as an address gives one: its start, less the cards that are known in part."""
    if shoe == Shoe.decks("inf"):
        return "decks=inf"
    start = ",".join(f"{card}={count}" for card, count in entries_of(shoe.levels[0]))
    gone = shoe.unnoted("card") | {cards.UNSEEN: shoe.unseen}
    less = ",".join(f"{card}={count}" for card, count in gone.items() if count)
    return f"start={start}" + f"&less={less}" * bool(less) + "&replace=1" * shoe.replacement


def _notation() -> Data:
    """Every card, and the ways to write cards, decks and pays."""

    def described(card: Card) -> Data:
        known = [detail for detail in DETAILS if card.blurred(detail) in KINDS[detail]]
        index = {detail: KINDS[detail].index(card.blurred(detail)) for detail in known}
        return {"text": str(card), "rank": card.rank, "index": index}

    spellings = cards.SPELLINGS | {"?": cards.UNSEEN}
    return {
        "cards": {str(card): described(card) for card in spellings.values()},
        "kinds": {detail: [str(card) for card in kinds] for detail, kinds in KINDS.items()},
        "spellings": {word: str(card) for word, card in spellings.items()},
        "short": [*cards.SHORT, "?"],
        "plurals": list(cards.PLURALS),
        "suitWords": cards.SUIT_WORDS,
        "infinite": INFINITE,
        "payWords": {word: str(pay) for word, pay in PAY_WORDS.items()},
    }


def _rules(tableau: Tableau) -> Data:
    """The tableau as tables of moves. Each is found by dealing a coup, so no rule stands here."""
    outside = outside_cards(tableau)
    drawing = replace(tableau, player_starts_with=None)

    def move(player: int, banker: int, third: int | None = None) -> Data:
        """What follows these two-card totals or, if it is given, Player's third card."""
        coup = deal([player, banker, 0, 0, third or 0, 0], tableau=drawing)
        if third is None and len(coup.player.cards) == 3:
            return {"draws": "player", "reasons": _decisions(coup)[:1]}
        reasons = _decisions(coup)[third is not None :]
        return {"draws": "banker" if len(coup.banker.cards) == 3 else None, "reasons": reasons}

    drawn_on = min(drawing.player_draws_on, default=0)
    return {
        "isPuntoBanco": drawing == PUNTO_BANCO,
        "playerStartsWith": [str(card) for card in outside],
        "opening": ["player", "banker", "player", "banker"][len(outside) : FEWEST_CARDS],
        "afterOpening": [[move(player, banker) for banker in VALUES] for player in VALUES],
        "afterPlayerDraws": [
            [move(drawn_on, total, third) for third in VALUES] for total in TOTALS
        ],
    }


def _decisions(coup: Coup) -> list[str]:
    """The coup's steps after the two that deal the hands, without the cards that were drawn."""
    return [step.removesuffix(".").partition(" and gets ")[0] + "." for step in coup.steps[2:]]


def _html(data: Data) -> str:
    style = "\n".join(map(_source, _STYLES))
    script = "\n".join(_modules("main.js", {}).values())
    # With no "<" in it, no name in a bet file can end the element that holds the data.
    data_text = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
    # The browser is to block every request, and every style or script but the page's own.
    policy = (
        f"default-src 'none'; img-src data:; style-src {_fingerprint(style)}; "
        f"script-src {_fingerprint(script)}; base-uri 'none'; form-action 'none'"
    )
    # A blank that stands for whole elements is in a comment, which keeps the source valid HTML.
    template = re.sub(r"<!-- (\$\w+) -->", r"\1", _source("page.html"))
    return Template(template).substitute(
        version=VERSION,
        policy=policy,
        style=f"<style>{style}</style>",
        scripts=f'<script type="application/json" id="data">{data_text}</script>\n'
        f'<script type="module">{script}</script>',
    )


def _source(name: str) -> str:
    return files("exact.calculator").joinpath("web", name).read_text("ascii")


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """Add a module after those that it imports. They will share one scope."""
    source = _source(name)
    for imported in _IMPORT.findall(source):
        if imported not in found:
            _modules(imported, found)
    found[name] = _IMPORT.sub("", source)
    return found


def _fingerprint(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
