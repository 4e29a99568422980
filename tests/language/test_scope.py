"""The tables of a bet file that give names a meaning."""

import pickle
import random
from fractions import Fraction

import pytest

from exact import InputError
from exact.language.expression import parse_amount, parse_condition
from exact.language.scope import EMPTY, Draw
from tests.language.direct import SCOPE, by_circuit, scope_of

DIE = "{ 1 = 1, 2 = 1, 3 = 1, 4 = 1, 5 = 1, 6 = 1 }"


def table_of(values):
    return "".join(f"{value} = 1\n" for value in values)


def chain(first, step, length):
    """Defines a0, a1, ... in which each reads the one before as `@`."""
    later = [f'a{n + 1} = "{step.replace("@", f"a{n}")}"' for n in range(length)]
    return "\n".join(["[define]", f'a0 = "{first}"', *later])


@pytest.mark.parametrize(
    ("table", "values", "weights"),
    [
        ("{ 2 = 30, 1 = 10 }", [1, 2], (1, 3)),
        ("{ 1 = 0.25, 2 = 1.5, 3 = 0 }", [1, 2], (1, 6)),
        ('{ -1 = "1/3", 1 = "50%" }', [-1, 1], (2, 3)),
        ("{ 1.5 = 2, 1.05 = 1, -0.5 = 4 }", ["-0.5", "1.05", "1.5"], (4, 1, 2)),
        ('{ 1 = 1, "1.5" = 2, "1/3" = 1 }', ["1/3", 1, "1.5"], (1, 1, 2)),
        ("2.5", ["2.5"], (1,)),
    ],
)
def test_draws(table, values, weights):
    draw = Draw("x", tuple(map(Fraction, values)), weights)
    assert scope_of(f"[random]\nx = {table}").draws == (draw,)


def test_a_file_without_these_tables_has_the_empty_scope():
    assert scope_of('name = "Tie"') == EMPTY


def test_scopes_and_expressions_are_plain_values():
    expression = parse_amount("bonus * 2", SCOPE)
    copy = pickle.loads(pickle.dumps(expression))
    assert copy == expression and hash(copy) == hash(expression) and copy.reads_result
    assert expression != parse_amount("bonus * 2", SCOPE.with_parameters({"meter": 1}))


def test_changing_a_parameter():
    assert set(by_circuit("share", SCOPE.with_parameters({"meter": "80000"}))) == {800}
    assert set(by_circuit("share")) == {Fraction(1, 8)}
    with pytest.raises(InputError, match=r"no parameter 'metre'.*Did you mean 'meter'"):
        SCOPE.with_parameters({"metre": 1})
    with pytest.raises(InputError, match=r"\[parameters\]"):
        EMPTY.with_parameters({"meter": 1})
    with pytest.raises(InputError, match="meter is 'lots'"):
        SCOPE.with_parameters({"meter": "lots"})
    with pytest.raises(InputError, match="column 5: This divides by zero"):
        parse_amount("1 / share", SCOPE.with_parameters({"meter": 0}))


def test_a_loop_variable_neither_hides_nor_reads_a_define():
    scope = scope_of('[define]\nn = 2\ntwice = "n * 2"\nc = "sum(c for c in [1, 2])"')
    assert set(by_circuit("sum(twice + n + c for n in [10])", scope)) == {17}


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[random]\nx = { 1 = 2, 2 = -1 }", "line 2: x: The weight of 2 is -1. Use 0 or more"),
        ("[random]\nx = { 1 = 0, 2 = 0.0 }", "line 2.*No value has a weight above 0"),
        ("[random]\nx = {}", "line 2.*value = weight"),
        ("[random]\nx = [1, 2]", "line 2.*value = weight"),
        ("[random]\nx = { heads = 1 }", "line 2.*'heads', which is not a number"),
        ("[random]\nx = { 1 = nan }", "line 2.*not a number"),
        ("[random]\nx = { 1 = true }", "line 2.*not a number"),
        ('[random]\nx = { 1 = 1, "1.0" = 1 }', "line 2.*listed twice"),
        ("[random]\nx = { 1 = 1, 1.5 = 1 }", "line 2.*quotes"),
        (f"[random]\nx = {{ 1 = 1, 2 = {10**40} }}", "line 2.*40 digits"),
        ('[random]\nx = { "1e-1" = 1 }', "line 2.*not a number"),
        ('[random]\nx = { "1/3000000001" = 1, "1/4000000001" = 1 }', "line 2.*18 digits"),
        ("[random.x]\n" + table_of(range(1001)), "line 1.*limit of 1,000"),
        ("[random]\n" + "".join(f"{x} = {DIE}\n" for x in "abcdefg"), "line 8.*279,936.*50,000"),
        ("[lucky_cards]\nhow_many = 53\nmultiplier = 2", "line 2.*from 0 to 52"),
        ("[lucky_cards]\nhow_many = { -1 = 1 }\nmultiplier = 2", "line 2.*from 0 to 52"),
        ("[lucky_cards]\nhow_many = 1\nmultiplier = { 1.5 = 2 }", "line 3.*whole numbers"),
        ("[lucky_cards]\nhow_many = 1\nmultiplier = -2", "line 3.*whole numbers from 0"),
        ("[lucky_cards]\nhow_many = 1", "line 1.*'multiplier' is missing"),
        ("[lucky_cards]\nhowmany = 1", "line 2.*Did you mean 'how_many'"),
        (
            "[lucky_cards]\nhow_many = 1\n[lucky_cards.multiplier]\n" + table_of(range(31)),
            "line 3.*limit of 30",
        ),
        ("lucky_cards = 5", "line 1.*not a table"),
        ('[parameters]\nmeter = "high"', "line 2.*not a number"),
        ("[parameters]\nmeter = 1e20", "line 2.*18 digits"),
        ("[parameters]\nx = 1\nx = 2", "line 3.*defined twice"),
        ('[parameters]\nx = 1\n[define]\nx = "2"', "line 4.*defined twice.*parameters.*line 2"),
        ("[parameters]\nsize = 1", "line 2.*word of the bet language"),
        ("[random]\nlucky = 1", "line 2.*word of the bet language"),
        ('[define]\nin = "tie"', "line 2.*word of the bet language"),
        ('[define]\n"ﬁve" = "5"', "line 2.*cannot be a name"),
        ('[define]\ntop-prize = "5"', "line 2.*top_prize"),
        ("[parameters]\n" + table_of(f"p{n}" for n in range(201)), "line 202.*200 names"),
        ('[define]\na = "a + 1"', "line 2.*'a' uses 'a'.*circle"),
        ('[define]\na = "b"\nb = "c"\nc = "a"', "line 2.*'a' uses 'b'.*circle"),
        ('[define]\na = "b"\nb = "1"', "line 2.*Move 'b' above it"),
        ('[define]\na = "1"\nb = "a + playr.total"', "line 3.*column 5.*Did you mean 'player'"),
        ('[define]\na = "0"\nb = "1 / a"', "line 3.*column 5.*divides by zero"),
        ('[define]\na = "1 +"', "line 2.*cannot be read"),
        ("[define]\na = [1, 2]", "line 2.*in quotes"),
        (chain("cards", "@ if tie else @", 60), "line 11.*2,000 items"),
        (chain("margin", "@ * @", 60), "line 7.*smaller numbers"),
        (chain("0.1", "@ * @", 60), "line 7.*fewer decimals"),
        pytest.param(
            chain("cards", "@ if tie else @", 8) + '\nb = "same(a8)"',
            "line 11.*steps",
            marks=pytest.mark.slow,
        ),
    ],
    ids=lambda each: each[-24:],
)
def test_bad_scopes(toml, message):
    with pytest.raises(InputError, match=f"mine.toml.*({message})"):
        scope_of(toml)


@pytest.mark.parametrize(
    ("first", "step", "use", "same_as"),
    [
        ("margin", "max(@, @, @)", "@ > 4", "margin > 4"),
        ("tie", "not not " * 10 + "(@ and @)", "@", "tie"),
        ("player", "@ if @.wins else @", "@.natural", "player.natural"),
        ("cards", "[@, @]", "count(@) == 2", "True"),
    ],
)
def test_long_chains_of_defines_do_not_blow_up(first, step, use, same_as):
    scope = scope_of(chain(first, step, 50))
    text = use.replace("@", "a50")
    assert parse_condition(text, scope).warnings == ()
    assert by_circuit(text, scope) == by_circuit(same_as)


def test_mutated_files_are_accepted_or_explained():
    toml = """[parameters] \n m = 5 \n [random] \n d = { 1 = 1 , 2.5 = 3 } \n [lucky_cards] \n
        how_many = { 1 = 2 } \n multiplier = 3 \n [define] \n a = "m/2" \n b = "a*d" """
    values = ["0", "-1", "1e400", "inf", "1.5", "true", "[]", "{}", "{a={b={c=1}}}", "1979-05-27"]
    values += ['""', '"b"', '"lucky(cards)"', '"1/0"', "a", "d", "tie", '"é"', "9" * 900]
    rng = random.Random(0)
    accepted = 0
    for _ in range(1000):
        words = toml.split(" ")
        words[rng.randrange(len(words))] = rng.choice(values)
        try:
            accepted += bool(scope_of(" ".join(words)))
        except InputError as error:
            assert str(error).startswith("mine.toml") and "\n" not in str(error)
    assert accepted > 20


def test_every_card_may_be_lucky():
    lucky_cards = scope_of("[lucky_cards]\nhow_many = 52\nmultiplier = 2").lucky_cards
    assert lucky_cards.how_many == Draw("how_many", (52,), (1,))


def test_the_digits_of_weights_are_counted_in_lowest_terms():
    most = 10**40 - 1
    (draw,) = scope_of(f"[random]\nx = {{ 1 = 7, 2 = {7 * most} }}").draws
    assert draw.weights == (1, most)
