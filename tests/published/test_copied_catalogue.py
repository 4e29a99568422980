"""A return table for each bet of the catalogue, written in a random manner and then damaged."""

import random
import re
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

import exact
from exact.bets.bet import catalogue_names

FIGURES = ["Combinations", "Probability", "Return"]
LABELS = ["Win by {}", "{}-card hand", "Event {} or more", "Outcome no. {}"]


def decimal(value, places, as_percent):
    places -= 2 * as_percent
    digits = str(abs(round(value * 100**as_percent * 10**places))).zfill(places + 1)
    return f"{'-' * (value < 0)}{digits[:-places]}.{digits[-places:]}{'%' * as_percent}"


def count(number, chance):
    if chance.random() < 0.5 and number >= 10**15:
        number = int(str(number)[:15].ljust(len(str(number)), "0"))
    return f"{number:,}"


def pay(amount, in_words):
    if in_words and amount in (0, -1):
        return "Loss" if amount else "Push"
    return f"{float(amount):g}" + " to 1" * (in_words and amount > 0)


def made_table(name, chance):
    """The decks, the headings, and rows of cells. The last row may be a total."""
    decks, places = chance.choice([6, 8]), chance.choice([6, 8])
    lines = [
        x for x in exact.odds(exact.Shoe.decks(decks), bets=name).bets[name].lines if x.probability
    ]
    chance.shuffle(lines)
    columns = chance.sample(FIGURES, chance.choice([2, 3, 3]))
    columns.insert(chance.choice([0, 0, 1]), "Pays")
    as_percent, in_words, label = (
        chance.random() < 0.3,
        chance.random() < 0.5,
        chance.choice(LABELS),
    )
    rows = [
        (
            label.format(number),
            pay(x.pays, in_words),
            x.combinations,
            x.probability,
            x.expected_return,
        )
        for number, x in enumerate(lines, 1)
    ]
    if chance.random() < 0.8:
        rows.append(("Total", "", *(sum(row[index] for row in rows) for index in (2, 3, 4))))
    written = []
    for label, pays, deals, probability, share in rows:
        cells = {"Pays": pays, "Combinations": count(deals, chance)}
        cells["Probability"] = decimal(Fraction(probability), places, as_percent)
        cells["Return"] = decimal(share, places, as_percent)
        written.append([label, *map(cells.get, columns)])
    return decks, ["Event", *columns], written


def as_text(headings, rows, chance):
    between, minus = chance.choice(["\t", " ", " | ", "   ", ";"]), chance.choice("-\u2212")
    lines = [between.join([row[0], *(x.replace("-", minus) for x in row[1:])]) for row in rows]
    return "\n".join(["Table 12: a side bet", between.join(headings), *lines, ""])


def check_one(name, seed, bet):
    chance = random.Random(f"{name} {seed}")
    decks, headings, rows = made_table(name, chance)
    clean = exact.table(as_text(headings, rows, chance), bet=bet)
    assert (clean.figures, clean.unexplained) == (len(rows) * (len(headings) - 2), 0)
    assert clean.parts[0].shoe == exact.Shoe.decks(decks)

    row, column = chance.choice(rows), chance.choice([x for x in headings if x in FIGURES])
    text = row[headings.index(column)]
    at = chance.choice([found.start() for found in re.finditer(r"\d", text)][:14])
    digit = chance.choice([x for x in "123456789" if abs(int(x) - int(text[at])) > 1])
    row[headings.index(column)] = text[:at] + digit + text[at + 1 :]
    damaged = exact.table(as_text(headings, rows, chance), bet=bet)
    wrong = [(cell.row, cell.column) for cell in damaged.cells if cell.verdict == "unexplained"]
    assert wrong == [(row[0], column)]
    return clean.bets + damaged.bets


@pytest.mark.parametrize("name", catalogue_names()[::8])
def test_one_misprint_is_found(name):
    check_one(name, 0, name)


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue_names())
def test_one_misprint_is_found_for_every_bet(name):
    for seed in (1, 2):
        check_one(name, seed, name)


@pytest.mark.slow
@pytest.mark.parametrize("name", [x for x in catalogue_names()[::13] if "multiplier" not in x])
def test_the_bet_is_found_in_spite_of_a_misprint(name):
    def chances(bet):
        return sorted(line.probability for line in exact.odds(bets=bet).bets[bet].lines)

    assert all(chances(found) == chances(name) for found in check_one(name, 4, None))


@pytest.mark.slow
def test_the_published_return_tables_get_the_same_verdicts_when_copied():
    tried = 0
    for path in sorted(Path(exact.__file__).with_name("published").glob("data/*.toml")):
        file = tomllib.loads(path.read_text("utf-8"))
        for index, given in enumerate(file["part"]):
            settings = file | given
            is_plain = not {"columns", "difference", "set", "given", "tableau"} & set(settings)
            if given["rows"] != "lines" or len(given.get("printed", ())) < 2 or not is_plain:
                continue
            cells, between = exact.table(path).parts[index].cells, " \t"[tried % 2]
            rows = [["Event", "Pays", *FIGURES]]
            for row, (_, *figures) in given["printed"].items():
                pays = cells[row, "Pays"].value
                rows.append([row, "" if pays is None else pay(pays, False), *figures])
            copied = exact.table("\n".join(map(between.join, rows)), bet=settings["bet"])
            verdicts = {(x.row, x.column): x.verdict for x in copied.cells if x.printed}
            assert verdicts == {at: x.verdict for at, x in cells.items() if x.printed}, path.stem
            tried += 1
    assert tried >= 50
