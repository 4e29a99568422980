import json
from fractions import Fraction

from click.testing import CliRunner

import exact
from exact.cli.group import cli
from tests import reference

DECK = [rank + suit for rank in reference.RANKS for suit in "shdc"]
DRAGON_TAGS = "4=-1 5=-1 6=-1 7=-1 8=2 9=2"


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(cli, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments, **more):
    return json.loads(run(*arguments, "--format", "json", **more).stdout)


def refused(*arguments, **more):
    """The message of a command that must fail with status 2 and print no result."""
    result = run(*arguments, status=2, **more)
    assert result.stdout == ""
    return " ".join(result.stderr.split())


def fraction(number):
    assert number["value"] == float(Fraction(number["exact"]))
    return Fraction(number["exact"])


def chances(odds):
    return odds.banker, odds.player, odds.tie


def tableau_of(rules):
    def draws(row):
        return [place for place, letter in enumerate(row) if letter == "D"]

    return exact.Tableau(
        player_draws_on=draws(rules[0]),
        banker_draws_when_player_stands=draws(row[10] for row in rules[1:]),
        banker_draws_against=[draws(row[:10]) for row in rules[1:]],
    )


def random_rules(random):
    return tuple("".join(random.choices("DS", k=size)) for size in [8] + [11] * 8)


def bet_on(*conditions, pays=1):
    lines = (f'[[line]]\nwhen = "{when}"\npays = "{pays}"\n' for when in conditions)
    return exact.Bet.parse("".join(lines))
