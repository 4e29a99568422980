"""What stays stable, one fact a line: flags, JSON keys, and the Python that the manual shows.

`python -m tests.surface` adds new lines to surface.txt.
"""

import dataclasses
import inspect
import io
import json
import re
from pathlib import Path

import exact
from exact.cli.group import cli
from tests.helpers import run

ROOT = Path(__file__).parents[1]
PINNED = Path(__file__).with_name("surface.txt")
SAVED = Path(__file__).with_name("saved")
LUCK = Path(__file__).with_name("surface_luck.toml")

_CODE = re.compile(r"(?m)^(?:>>>|\.\.\.) .*|(?<!`)`[^`\n]+`(?!`)")

SHOES = "name,0,1,2,3,4,5,6,7,8,9\nlate,9,2,0,3,1,4,0,2,3,1"
LOG = "winner,player,banker\na,10 6,K 5"
WAGERS = "hand,player,banker,on,amount,won\n1,K 2 5,4 3,Tie,5,45\n2,9 K,2 3,Player,20,20"
RESULTS = "winner,bet,stake,net\nBanker,Banker,100,95\nPlayer,Tie,10,-10"
COPIED = "Event Pays Probability\nWin 40 0.022534\nLoss -1 0.977466"
_WAGER_COLUMNS = {"bet": "on", "stake": "amount", "net": "won"}
_AUDIT = [f"--column={role}={name}" for role, name in _WAGER_COLUMNS.items()]
_METER = {"reseed": 1000, "contribution": "10%"}
_DEAL = {"coups": 3, "result": 1, "rebate": "10%", "rolling": "1%"}
_SMALL = ["--decks", 1, "--shoes", 200]
_COUNT = ["--tags", "6=-1 8=1", "--trigger", 1]


def _flags(keywords):
    return [f"--{name}={value}" for name, value in keywords.items()]


# A run of each form of each command, with its input and its exit status.
RUNS = {
    "odds": (["odds", "--given", "not tie", "--tableau", SAVED / "tableau-1.toml"], None, 0),
    "deal": (["deal", "A2533K"], None, 0),
    "tableau": (["tableau"], None, 0),
    "chemin": (["chemin", "--shoe", "TT2233456"], None, 0),
    "bets": (["bets", "--shoe", "TTT444"], None, 0),
    "bets NAME": (["bets", "lucky-6"], None, 0),
    "sheet": (["sheet", "tie"], None, 0),
    "grid --of": (["grid", "--rows", "size", "--of", "tie"], None, 0),
    "grid --bet": (["grid", "--rows", "tie", "--columns", "size", "--bet", "tie"], None, 0),
    "formula": (["formula", "player-pair"], None, 0),
    "batch": (["batch", "-"], SHOES, 0),
    "track": (["track", "-"], LOG, 1),
    "odds --of": (["odds", "--of", "tie"], None, 0),
    "odds --of NUMBER": (["odds", "--of", "size"], None, 0),
    "odds known in part": (["odds", "--remove", "K ?", "--bet", "perfect-pair"], None, 0),
    "formula CONDITION": (["formula", "size == 4"], None, 0),
    "pays": (["pays", "lucky-6", "--edge", "5%-10%"], None, 0),
    "tables FILE": (["tables", "-", "--check", "--bet", "dragon-7"], COPIED, 0),
    "track of results": (["track", "-", "--summary"], RESULTS, 0),
    "tables": (["tables"], None, 0),
    "tables NAME": (["tables", "headline"], None, 0),
    "tables --check": (["tables", "headline", "--check"], None, 0),
    "count": (["count", "tie"], None, 0),
    "count --tags": (["count", "tie", *_COUNT, "--left", 20], None, 0),
    "count --perfect": (["count", "tie", "--perfect", "--left", 17], None, 0),
    "simulate": (["simulate", "dragon-7", "--perfect", "--shoes", 20], None, 0),
    "simulate --tags": (["simulate", "tie", *_COUNT, "--burn", 3, "--shoes", 20], None, 0),
    "foresight": (["foresight", 1], None, 0),
    "deal --bet": (["deal", "A2533K", "--bet", "tie"], None, 0),
    "odds --after": (["odds", "--after", "B", "--shoe", "TTTT44445566"], None, 0),
    "sheet of new keys": (
        ["sheet", SAVED / "bet-1.1.toml", "--decks", 1, *_flags(_METER)],
        None,
        0,
    ),
    "layout": (["layout", "banker=100", "tie=10"], None, 0),
    "risk": (["risk", "banker", "--streak", 2, *_flags(_DEAL)], None, 0),
    "risk --goal": (["risk", "player", "--bankroll", 3, "--goal", 2], None, 0),
    "simulate --after": (["simulate", "banker", "--after", "BB", *_SMALL], None, 0),
    "protect": (["protect", "dragon-7", "--cut", 14, *_SMALL], None, 0),
    "track --summary": (["track", "-", "--summary", *_AUDIT], WAGERS, 1),
    "vectors": (["vectors", "--bet", "tie"], None, 0),
    "vectors with luck": (["vectors", "--bet", LUCK, "--shoes", 1], None, 0),
    "vectors of 7 Up": (["vectors", "--bet", "seven-up-player", "--shoes", 1], None, 0),
}

# The keys under these are data, not names.
_OPEN = {"counts", "carried", "causes", "tags", "effects_of_removal", "pay_tables", "house_edges"}
_OPEN |= {"bets", "tables", "house_edge_by_decks", "banker_draws_against", "player_draws"}
_OPEN |= {"define", "parameters", "random", "how_many", "multiplier", "by_pay_table", "winnings"}
_OPEN |= {"draws"}


def _keys(data, path):
    if isinstance(data, list):
        for each in data:
            yield from _keys(each, f"{path}[]")
    elif isinstance(data, dict) and "value" in data and isinstance(data["value"], float):
        yield f"{path}: {'exact' if 'exact' in data else data.get('method', 'irrational')}"
    elif isinstance(data, dict) and path.endswith(".shoe") and not path.startswith("odds"):
        yield f"{path}: shoe"
    elif isinstance(data, dict):
        for key, each in data.items():
            yield from _keys(each, f"{path}.{'*' if path.split('.')[-1] in _OPEN else key}")
    elif data is not None:
        yield f"{path}: {type(data).__name__}"


def _parameters(name, function):
    yield f"{name}()"
    parameters = inspect.signature(function).parameters.values()
    found = (x for x in parameters if x.name != "self" and not x.name.startswith("_"))
    for place, each in enumerate(found):
        how = "keyword" if each.kind is each.KEYWORD_ONLY else f"place {place}"
        default = "" if each.default is each.empty else f", default {each.default!r}"
        yield f"{name}({each.name}): {how}{default * ('frozenset' not in default)}"


def _attributes(value, seen):
    """Those of a result, and of every object of ours that it holds."""
    kind = type(value)
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        for each in value[:1] + value[-1:]:
            yield from _attributes(each, seen)
    elif kind.__module__.startswith("exact.") and kind not in seen:
        seen.add(kind)
        for name in (x for x in dir(value) if x[0] != "_" and not hasattr(tuple, x)):
            if inspect.ismethod(each := getattr(value, name)):
                yield from _parameters(f"{kind.__name__}.{name}", each)
            else:
                yield f"{kind.__name__}.{name}"
                yield from _attributes(each, seen)
        if not dataclasses.is_dataclass(value) and hasattr(value, "__iter__"):
            yield from _attributes(list(value), seen)


def results():
    """The results that print as tables, and the other values that reach users."""
    count, progress = {"tags": "6=-1 8=1", "trigger": 1}, []
    shown = [
        exact.odds(),
        exact.deal("A2533"),
        exact.catalogue(exact.Shoe.parse("TTT444")),
        exact.sheet("tie"),
        exact.grid("size"),
        exact.formula("player-pair"),
        exact.batch_odds([[4] * 10]),
        exact.batch_edges("tie", [[4] * 10]),
        exact.batch(io.StringIO(SHOES)),
        exact.track(io.StringIO(LOG)),
        exact.tables(),
        exact.table("headline"),
        exact.check_tables("headline"),
        exact.best_tags("tie"),
        exact.count("tie", **count, left=20),
        exact.simulate("tie", **count, shoes=20, progress=progress.append),
        exact.foresight(1),
        exact.chemin(exact.Shoe.parse("TT2233456")),
        exact.Bet.load("tie"),
        exact.Tableau(),
        exact.odds().bets["tie"],
        exact.odds().bets["tie"].distribution,
        exact.deal("A2533", bets="tie"),
        exact.sheet(SAVED / "bet-1.1.toml", exact.Shoe.decks(1), **_METER),
        exact.layout({"banker": 100, "tie": 10}),
        exact.risk("banker", streak=2, **_DEAL),
        exact.protect("dragon-7", exact.Shoe.decks(1), cut=14, shoes=200),
        exact.track(exact.read_log(io.StringIO(WAGERS), columns=_WAGER_COLUMNS)),
        exact.vectors(bets="tie"),
        exact.distribution("size"),
        exact.pays("lucky-6", edge="5%-10%"),
    ]
    others = [
        exact.read_shoes(io.StringIO(SHOES)),
        exact.read_log(io.StringIO(LOG)),
        next(iter(exact.vectors(bets="tie"))),
        next(iter(exact.batch(io.StringIO(SHOES)))),
        next(iter(exact.read_log(io.StringIO(WAGERS), columns=_WAGER_COLUMNS))),
        exact.track([("K 9", "4 3"), ("A 8", "2 5")] * 5).fairness,
        exact.risk("player", coups=2000, result=2000).at_least,
        *progress,
    ]
    return shown, others


def current():
    lines = set()
    for name in exact.__all__:
        value = getattr(exact, name)
        built = inspect.isfunction(value) or name in ("Bet", "Line", "Shoe", "Tableau")
        lines.update(f"python exact.{x}" for x in (_parameters(name, value) if built else [name]))
    for value in (each for group in results() for each in group):
        lines.update(f"python {line}" for line in _attributes(value, set()))
    for name, command in ((x, cli.get_command(None, x)) for x in cli.list_commands(None)):
        lines.update(f"flag {name} {x.opts[0]}" for x in command.params if x.opts[0][0] == "-")
    for arguments, stdin, status in RUNS.values():
        data = json.loads(run(*arguments, "--format", "json", stdin=stdin, status=status).stdout)
        lines.update(f"json {line}" for line in _keys(data, f"{arguments[0]} "))
    lines.update(f"bet {path.stem}" for path in Path(exact.__path__[0]).glob("bets/*/*.toml"))
    return lines | {f"table {name}" for name in exact.tables().tables}


def _code(pages):
    return " ".join(x for page in pages for x in re.findall(_CODE, page.read_text("utf-8")))


def promised(lines, root=ROOT):
    """These lines, less the Python that neither the manual nor a notebook shows.

    A flag shows the keyword of its name. Outside python.md, an attribute is shown with its dot.
    """
    code = _code([root / "README.md", *root.glob("docs/*.md")])
    for path in root.glob("notebooks/*.ipynb"):
        cells = json.loads(path.read_text("utf-8"))["cells"]
        code += " ".join(x for cell in cells if cell["cell_type"] == "code" for x in cell["source"])
    names = {*re.findall(r"\.(\w+)", code), *re.findall(r"\w+", _code([root / "docs/python.md"]))}
    keywords = set(re.findall(r"\w+", code))
    keywords |= {line.split("--")[-1].replace("-", "_") for line in lines if line[:4] == "flag"}

    def is_shown(line):
        name, argument = re.match(r"python \w+\.(\w+)\(?(\w*)", line).groups()
        return name in names and (not argument or argument in keywords)

    return {line for line in lines if not line.startswith("python") or is_shown(line)}


def pinned():
    return set(PINNED.read_text().splitlines())


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | promised(current()))))
