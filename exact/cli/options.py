"""What every command is made of, and the options that mean the same in each."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from exact.cli.output import Options as Options
from exact.cli.output import check, format_of, say
from exact.common.errors import InputError, quote
from exact.display.cells import one_line
from exact.display.files import FORMATS
from exact.game.shoe import Shoe, shoe_from_options

if TYPE_CHECKING:
    from fractions import Fraction

    from exact.bets.bet import Bet

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def command(examples: Sequence[str]) -> Callable[[Callable[..., Any]], click.Command]:
    """Make a function a command. Its help shows the examples, and so does a slip in its use."""
    lines = [f"  exact {example}" for example in examples]
    epilog = "\n".join(["\b", "Examples:", *lines])  # click does not wrap what follows \b
    return click.command(epilog=epilog)


def _once(ctx: click.Context, param: click.Parameter, values: tuple[Any, ...]) -> Any:
    if len(set(values)) > 1:
        raise click.UsageError(f"{param.opts[0]} is given more than once. Give it one value.")
    return values[0] if values else None


def option(name: str, metavar: str | None, help: str, **more: Any) -> Decorator:
    """An option with one value. Left alone, click would drop all but the last in silence."""
    return click.option(name, metavar=metavar, help=help, multiple=True, callback=_once, **more)


def flag(name: str, help: str) -> Decorator:
    return click.option(name, is_flag=True, help=help)


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def bet_option(default: str) -> Decorator:
    """`--bet`, whose help says which bets are taken without it."""
    help = f"A catalogue name or a TOML file; repeat for more.  [default: {default}]"
    return click.option("--bet", "bets", metavar="BET", multiple=True, help=help)


TABLEAU = option("--tableau", "FILE", "Other drawing rules, from a TOML file.")
ORDER = option("--order", "0-9|A-T|A-K", "The order of bare numbers.")
REPLACE = flag("--replace", "Deal with replacement.")

SHOE = together(
    option("--decks", "N", "Fresh decks, or inf.  [default: 8]"),
    option("--shoe", "CARDS", 'The cards in the shoe: "A=32 2=30 0=120", "TTT444".'),
    option("--counts", "N,N,...", "The shoe as 10 or 13 bare counts."),
    ORDER,
    click.option("--remove", metavar="CARDS", multiple=True, help='Cards already dealt: "5 5 Kh".'),
    click.option("--add", metavar="CARDS", multiple=True, help='Cards put in as well: "7=4".'),
    REPLACE,
    TABLEAU,
)
MAIN_PAYS = together(
    option("--commission", "SHARE", "On the bet 'banker': 4%, 1/25.  [default: 5%]"),
    option("--tie-pays", "PAY", "For the bet 'tie': 9, '9 to 1'.  [default: 8]"),
)
PAYS = together(
    MAIN_PAYS,
    option("--pays", "PAYS", "Other pays for one bet: 12,23 or a pay table's name."),
    click.option(
        "--set", metavar="NAME=VALUE", multiple=True, help="A bet's parameter: meter=8000."
    ),
)
BETS = together(bet_option(default="banker, player, tie"), PAYS)
KNOWN = together(
    option("--player", "CARDS", "Player's cards on the table."),
    option("--banker", "CARDS", "Banker's cards on the table."),
    option("--given", "COND", "A condition known to hold."),
    option("--after", "RESULTS", 'Earlier results from this shoe: B, BP, "banker tie".'),
)
FORMAT = together(
    option("--format", None, "[default: table]", type=click.Choice(list(FORMATS), False)),
    option("--digits", "N", "Decimal places to show."),
    option("--title", "TEXT", "The title of the report, and of any plot."),
)


def _checking_output(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a command refuse bad output options before it starts any long work."""

    @wraps(function)
    def checked(**options: Any) -> Any:
        check(options)
        return function(**options)

    return checked


OUTPUT = together(
    FORMAT,
    option("--out", "FILE", "Write here, in the format of its extension."),
    _checking_output,
)


def plot_option(what: str) -> Decorator:
    """With this option, `show` also draws the result."""
    return option("--plot", "FILE", f"Draw {what}, as PNG, SVG or PDF.")


def pick(options: Options, *names: str) -> Options:
    """The options of these names that were given, to pass on under the same names."""
    return {name: options[name] for name in names if options[name] is not None}


def known_of(options: Options) -> Options:
    """The tableau, and what `KNOWN` gives, as keywords."""
    return pick(options, "tableau", "player", "banker", "given", "after")


def shoe_of(options: Options) -> Shoe | None:
    """None if no option describes the shoe."""
    given = pick(options, "decks", "shoe", "counts", "order")
    for name in ("remove", "add"):
        if options[name]:
            given[name] = " ".join(options[name])
    if not given and not options["replace"]:
        return None
    return shoe_from_options(**given, replace=options["replace"])


def bets_of(options: Options, *named: "str | Bet") -> "tuple[Bet, ...]":
    from exact.bets.choice import at_pays

    bets = named or options.get("bets") or None
    pays = pick(options, "commission", "tie_pays", "pays")
    return at_pays(bets, **pays, settings=options.get("set", ()))


def stakes_of(options: Options, arguments: tuple[str, ...]) -> "dict[Bet, Fraction]":
    """From arguments such as banker=100, at the pays that the options give."""
    from exact.bets.choice import read_stakes

    staked = read_stakes(arguments)
    return dict(zip(bets_of(options, *staked), staked.values(), strict=True))


def refuse(options: Options, names: str, reason: str) -> None:
    """Stop if an option was given that would have no effect."""
    for name in names.split():
        if options[name]:
            raise InputError(f"--{name.replace('_', '-')} {reason}")


READING = together(
    option("--sheet", "NAME", "The sheet of a workbook, table of a database or list in JSON."),
    option("--encoding", "NAME", "The file's encoding.  [default: detected]"),
)


def column_option(help: str) -> Decorator:
    return click.option("--column", metavar="ROLE=COLUMNS", multiple=True, help=help)


def reading_arguments(options: Options) -> Options:
    columns: dict[str, str] = {}
    for given in options["column"]:
        role, equals, which = given.partition("=")
        if not equals or role in columns:
            raise InputError(f"--column {quote(given)}: write ROLE=COLUMNS, once for each role.")
        columns[role] = which
    return {"columns": columns, **pick(options, "sheet", "encoding")}


def note_beside_rows(text: str, options: Options) -> None:
    """Say on standard error what CSV has no place for, or what would go unseen in a file."""
    if format_of(options) == "csv" or options["out"]:
        say(text)


def note_layout(layout: str, options: Options) -> None:
    note_beside_rows(f"Read as: {one_line(layout)}", options)
