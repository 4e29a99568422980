"""Return tables as they come off a page, checked against a bet or against themselves."""

import io
import re
from fractions import Fraction

import pytest

import exact
from exact import InputError
from tests.helpers import refused, run, run_json

HEADINGS = ["Event", "Pays", "Combinations", "Probability", "Return"]
LUCKY_6 = [
    ["Banker wins with 3-card 6", "23", "83,058,367,551,488", "0.016617", "0.382191"],
    ["Banker wins with 2-card 6", "12", "186,173,936,904,192", "0.037247", "0.446961"],
    ["Loss", "-1", "4,729,165,971,047,680", "0.946136", "-0.946136"],
    ["Total", "", "4,998,398,275,503,360", "1.000000", "-0.116985"],
]
DRAGON_BONUS = """\
Dragon Bonus — Player
Event Pays Combinations Probability Return
Win by 9 30 18,409,431,764,992 0.003683 0.110492
Win by 8 10 34,097,645,543,424 0.006822 0.068217
Win by 7 6 89,590,261,473,280 0.017924 0.107543
Win by 6 4 141,238,897,317,888 0.028257 0.113027
Win by 5 2 166,169,165,987,840 0.033244 0.066489
Win by 4 1 186,780,352,174,080 0.037368 0.037368
Natural win 1 812,685,054,124,032 0.162589 0.162589
Natural tie 0 89,325,908,267,520 0.017871 0
Loss -1 3,460,101,558,850,300 0.692242 -0.692242
Totals 4,998,398,275,503,350 1 -0.026517
"""
# Of no bet at all, but true to itself.
MADE_UP = """\
Result\tPays\tWays\tProbability\tReturn
Top prize\t100 to 1\t37\t0.003711\t0.371113
Small prize\t5 to 1\t911\t0.091374\t0.456871
Loss\t-1\t9,022\t0.904915\t-0.904915
Total\t\t9,970\t1.000000\t-0.076931
"""


def text_of(rows, between="\t", headings=HEADINGS):
    return "".join(between.join(row) + "\n" for row in [headings, *rows] if row)


def counts(table):
    return table.agree, table.known_differences, table.unexplained


def wrong(table):
    return [(cell.row, cell.column) for cell in table.cells if cell.verdict == "unexplained"]


def quoted(rows):
    return [[f'"{cell}"' for cell in row] for row in rows]


def swapped(text):
    return text.translate(str.maketrans(".,", ",."))


TABS = text_of(LUCKY_6)
SPACES = text_of(LUCKY_6, " ")
MARKDOWN = "".join(
    f"| {' | '.join(row)} |\n" for row in [HEADINGS, ["---", *["--:"] * 4], *LUCKY_6]
).replace("Total", "**Total**")
FORMS = {
    "tabs": TABS,
    "tabs, with a total that spans two cells": TABS.replace("Total\t", "Total"),
    "spaces": SPACES,
    "aligned": text_of([[cell.rjust(26) for cell in row] for row in LUCKY_6], " "),
    "markdown": MARKDOWN,
    "csv": text_of(quoted(LUCKY_6), ","),
    "csv without quotes": text_of(LUCKY_6, ","),
    "commas and spaces": text_of(LUCKY_6, ", "),
    "decimal commas": swapped(text_of(LUCKY_6, ";")),
    "decimal commas and spaces": swapped(SPACES),
    "spaces in thousands": TABS.replace(",", " "),
    "thin spaces in thousands": SPACES.replace(",", "\u202f"),
    "a cell on each line": TABS.replace("\t", "\n"),
    "minus signs": SPACES.replace(" -", " \u2212"),
    "dashes": TABS.replace("\t-", "\t\u2013").replace("\t\t", "\t\u2014\t"),
    "brackets": re.sub(r"-(0\.\d+)", r"(\1)", TABS),
    "to one": SPACES.replace(" 23 ", " 23 to 1 ").replace(" 12 ", " 12:1 ").replace("-1", "Lose"),
    "for one": TABS.replace("\t23", "\t24 for 1").replace("\t12", "\t13 for 1"),
    "for one, in the heading": SPACES.replace("Pays", "Pays (for 1)")
    .replace(" 23 ", " 24 ")
    .replace(" 12 ", " 13 ")
    .replace(" -1", " 0"),
    "no pay for a loss": SPACES.replace(" -1", ""),
    "percentages": re.sub(r"(\d)\.(\d\d)(\d+)", lambda m: f"{int(m[1] + m[2])}.{m[3]}%", SPACES),
    "percent in the headings": re.sub(
        r"(\d)\.(\d\d)(\d+)", lambda m: f"{int(m[1] + m[2])}.{m[3]}", TABS
    ).replace("ility\tReturn", "ility (%)\tReturn %"),
    "a title and notes": f"Table 3\nLucky 6 returns, 8 decks\n\n{SPACES}Source: a book, 2019\n",
    "no headings": "Lucky 6\n" + text_of(LUCKY_6, " ", None),
    "headings in German": text_of(LUCKY_6, "\t", ["Fall", "Quote", "Anzahl", "Anteil", "Ertrag"]),
    "headings repeated": TABS.replace("Loss", "\t".join(HEADINGS) + "\nLoss"),
    "columns backwards": text_of([row[::-1] for row in LUCKY_6], "\t", HEADINGS[::-1]),
    "the total first": text_of(LUCKY_6[::-1]),
    "a total with no label": TABS.replace("Total", ""),
    "one more column": text_of([[*row, "3.125"] for row in LUCKY_6], "\t", [*HEADINGS, "Spread"]),
    "tabs and quotes": text_of(quoted(LUCKY_6), "\t", quoted([HEADINGS])[0]),
    "odds with a dash": TABS.replace("\t23", "\t23-1"),
    "footnotes": TABS.replace("\t23", "\t23\xb9").replace("0.446961", "0.446961[2]"),
    "money": SPACES.replace(" 23", " $23").replace(" -1", " -$1"),
    "a space after a minus sign": SPACES.replace(" -", " \u2212 "),
    "latex": TABS.replace("\t", " & ").replace("\n", " \\\\\n"),
    "ruled": re.sub(r"(?m)^(?=.)|\t|(?<=.)$", " \u2502 ", TABS),
    "headings in Spanish": text_of(
        LUCKY_6, "\t", ["Evento", "Paga", "Combinaciones", "Probabilidad", "Retorno"]
    ),
    "frequency for counts": TABS.replace("Combinations", "Frequency"),
    "combination for labels": SPACES.replace("Event", "Winning combination"),
    "numbered rows": text_of([[str(n), *x] for n, x in enumerate(LUCKY_6)], "\t", ["#", *HEADINGS]),
    "a page break": SPACES.replace("Loss", "Page 12 of 300\n12\nLoss"),
    "a wrapped label": SPACES.replace("with 3-card", "with\n3-card"),
    "another kind of table": TABS + "Number of decks\tHouse edge\n6\t11.73%\n8\t11.70%\n",
    "prose": f"The probability and return of each outcome follow.\n{TABS}Its return is poor.\n",
    "windows": "\ufeff" + TABS.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_read_whole(form):
    table = exact.table(FORMS[form], bet="lucky-6")
    assert counts(table) == (12, 0, 0)
    assert table.parts[0].shoe == exact.Shoe.decks(8)


@pytest.fixture
def few_bets(monkeypatch):
    """A search of the whole catalogue takes seconds, and is among the slow tests."""
    names = ["banker-pair", "dragon-bonus-banker", "dragon-bonus-player", "lucky-6", "player-pair"]
    monkeypatch.setattr("exact.published.matching.catalogue_names", lambda: [*names, "tiger-pair"])


def test_the_command(tmp_path, few_bets):
    (path := tmp_path / "page.txt").write_text(DRAGON_BONUS, "utf-16")
    data = run_json("tables", path, "--check", "--bet", "dragon-bonus-player")
    assert [data[key] for key in ("figures", "agree", "known_differences")] == [30, 28, 2]
    assert data["tables"]["page"]["bets"] == ["dragon-bonus-player"]
    damaged = DRAGON_BONUS.replace("0.017924", "0.017942")
    shown = run("tables", "-", "--check", stdin=damaged, status=1).stdout
    assert "Win by 7 / Probability" in shown and "Dragon Bonus (Player)" in shown
    assert "Dragon Bonus" in run("tables", path, "--bet", "dragon-bonus-player").stdout
    assert "names its own bets" in refused("tables", "pair", "--check", "--bet", "tie")
    assert "Name it with --bet" in refused("tables", path, "--set", "total=3")


def test_a_parameter_is_set():
    text = "Event Pays Probability\nWin 160 0.004929\nLoss -1 0.995071\n"
    arguments = ("tables", "-", "--check", "--bet", "player-wins-on")
    assert run_json(*arguments, "--set", "total=1", stdin=text)["agree"] == 2


def test_python_sources():
    numbers = [
        [row[0], *(float(x.replace(",", "")) if x else None for x in row[1:])] for row in LUCKY_6
    ]
    records = [dict(zip(HEADINGS, row, strict=True)) for row in numbers]
    for source in (
        TABS,
        io.StringIO(TABS),
        io.BytesIO(TABS.encode()),
        [HEADINGS, *numbers],
        records,
    ):
        assert exact.table(source, bet="lucky-6").agree == 12


def test_a_workbook_with_formulas_worked_out(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["Notes on the game"])
    sheet = book.create_sheet()
    sheet.append([None, "Our card"])
    sheet.append([None, *HEADINGS])
    for label, pay, count, *_ in LUCKY_6[:-1]:
        chance = int(count.replace(",", "")) / 4998398275503360
        sheet.append(
            [None, label, int(pay), int(count.replace(",", "")), chance, chance * int(pay)]
        )
    book.save(tmp_path / "card.xlsx")
    table = exact.table(tmp_path / "card.xlsx", bet="lucky-6")
    assert (table.title, counts(table)) == ("Our card", (9, 0, 0))


@pytest.mark.parametrize("format", ["table", "markdown"])
def test_our_own_return_table(format):
    price = exact.odds(bets="ez-banker").bets["ez-banker"]
    table = exact.table(exact.render(price, format), bet="ez-banker")
    assert table.agree >= 12 and not table.unexplained


def test_a_table_file_under_any_name(tmp_path):
    text = '[[part]]\nbet = "tie"\nrows = ["house_edge"]\ncolumns = [{ label = "x" }]\n'
    (path := tmp_path / "card").write_text(text + '[part.printed]\n"House edge" = "14.36%"')
    assert exact.check_tables(path).agree == 1


@pytest.mark.parametrize("row", range(4))
@pytest.mark.parametrize("column", range(1, 5))
@pytest.mark.parametrize("index", [0, -1])
def test_one_misprint_is_one_difference(row, column, index):
    rows = [list(each) for each in LUCKY_6]
    if rows[row][column]:
        rows[row][column] = misprinted(rows[row][column], index)
        table = exact.table(text_of(rows), bet="lucky-6")
        assert wrong(table) == [(rows[row][0], HEADINGS[column])]


def misprinted(text, index):
    at = [found.start() for found in re.finditer(r"\d", text)][index]
    return text[:at] + str((int(text[at]) + 3) % 9 + 1) + text[at + 1 :]


def test_a_digit_that_is_missing():
    table = exact.table(SPACES.replace(",058,", ",58,"), bet="lucky-6")
    assert wrong(table) == [(LUCKY_6[0][0], "Combinations")]


def test_a_wrong_count_that_was_carried_into_the_losses():
    table = exact.table(TABS.replace(",488", ",588").replace(",680", ",580"), bet="lucky-6")
    assert wrong(table) == [(LUCKY_6[0][0], "Combinations"), ("Loss", "Combinations")]


def test_lost_minus_signs_are_shown():
    table = exact.table(TABS.replace("\t-", "\t"), bet="lucky-6")
    assert wrong(table) == [("Loss", "Pays"), ("Loss", "Return"), ("Total", "Return")]


def test_a_bare_0_is_no_rough_figure():
    assert wrong(exact.table(TABS.replace("0.382191", "0"), bet="lucky-6")) == [
        (LUCKY_6[0][0], "Return")
    ]


def test_counts_on_another_base():
    text = "Hand Pays Combinations\nPair 11 6,448\nNo pair -1 79,872\nTotal 86,320\n"
    assert counts(exact.table(text, bet="player-pair")) == (3, 0, 0)
    assert wrong(exact.table(text.replace("86,320", "86,230"), bet="player-pair")) == [
        ("Total", "Combinations")
    ]
    rounded = "Hand Pays Hits\nPair 11 74,699\nNo pair -1 925,301\nTotal 1,000,000\n"
    assert counts(exact.table(rounded, bet="player-pair")) == (3, 0, 0)


def test_counts_as_a_spreadsheet_shows_them():
    text = re.sub(r"\d+(,\d{3})+", lambda m: f"{int(m[0].replace(',', '')):.5E}", TABS)
    assert counts(exact.table(text, bet="lucky-6")) == (12, 0, 0)


def test_returns_that_count_the_stake_in():
    rows = [["Pair", "12 for 1", "0.074699", "0.896386"], ["Other", "Loss", "0.925301", "0.000000"]]
    text = text_of([*rows, ["Total", "", "1", "0.896386"]], "\t", ["", "Pays", "Chance", "Payback"])
    assert counts(exact.table(text, bet="player-pair")) == (6, 0, 0)
    bare = text.replace(" for 1", "").replace("Loss", "0")
    assert counts(exact.table(bare, bet="player-pair")) == (6, 0, 0)


@pytest.mark.parametrize("total", ["0.053864 0.829152", "1.000000 -0.116985"])
def test_a_table_of_wins_alone(total):
    text = "Event Pays Probability Return\nA 23 0.016617 0.382191\nB 12 0.037247 0.446961\n"
    table = exact.table(f"{text}Total {total}", bet="lucky-6")
    assert counts(table) == (6, 0, 0) and "no row for 'Anything else'" in table.notes[1]


def test_rows_that_are_merged():
    text = re.sub(
        "Win by 4.*\n.*\n", "Even money 1 999,465,406,298,112 0.199957 0.199957\n", DRAGON_BONUS
    )
    table = exact.table(text, bet="dragon-bonus-player")
    assert counts(table) == (25, 2, 0) and "'Natural win' and 'Win by 4'" in table.notes[1]


SPLIT = """\
Event Pays Combinations Probability Return
Banker wins -1 2,292,252,566,437,888 0.458597 -0.458597
Tie 8 475,627,426,473,216 0.095156 0.761248
Player wins -1 2,230,518,282,592,256 0.446247 -0.446247
Total 4,998,398,275,503,360 1.000000 -0.143596
"""


def test_rows_that_are_split():
    table = exact.table(SPLIT, bet="tie")
    assert not table.unexplained and "share 'Anything else'" in table.notes[1]
    found = {
        "888 ": ("Banker wins + Player wins", "Combinations"),
        "597 ": ("Banker wins", "Probability"),
    }
    for old, place in found.items():
        assert wrong(exact.table(SPLIT.replace(old, "111 "), bet="tie")) == [place]
    slight = exact.table(SPLIT.replace("292,252", "292,254"), bet="tie")
    assert wrong(slight) == [("Banker wins", "Combinations")]


@pytest.mark.parametrize(
    ("text", "bet", "row"),
    [
        (TABS, "lucky-7", "Banker wins with 3-card 6"),
        (DRAGON_BONUS, "dragon-bonus-banker", "Win by 9"),
        (TABS, "big-tiger", "Banker wins with 2-card 6"),
        ("Event Probability\nA 0.4586\nB 0.4462\nC 0.0952\n", "grand-monkey", "A"),
        ("Event Pays Probability\nA 5.5 0.128440\nB -1 0.871560\n", "banker-total-7", "A"),
        ("Event Probability\nA 0.016617\nB 0.037247\n", "big-tiger", "B"),
        ("Event Pays Probability\nA 20 0.016617\nB 12 0.983383\n", "big-tiger", "B"),
        ("Event Pays Chance\nWin 0.95 0.458597\nTie 0 0.095156\nLoss -1 0.446247", "player", "Win"),
        (TABS.replace("Probability\tReturn", "Return\tProbability"), "lucky-6", "3-card 6"),
        (
            TABS.replace("\t23\t83", "\t23\t93")
            .replace("0.0166", "0.0186")
            .replace("0.38", "0.42"),
            "lucky-6",
            "3-card 6",
        ),
    ],
    ids=range(10),
)
def test_another_bets_table_is_refused_by_its_row(text, bet, row):
    with pytest.raises(InputError, match=f"does not match.*{row}' \\(line"):
        exact.table(text, bet=bet)


def test_the_decks_are_found_or_held_to():
    text = "Event Pays Probability\nWin 8 0.095069\nLoss -1 0.904931\n"
    assert exact.table(text, bet="tie").parts[0].shoe == exact.Shoe.decks(6)
    one_deck = "Event Pays Probability\nWin 11 0.058824\nLoss -1 0.941176\n"
    assert exact.table(one_deck, bet="player-pair").parts[0].shoe == exact.Shoe.decks(1)
    assert "on 8 decks" in refused("tables", "-", "--bet=player-pair", "--decks=8", stdin=one_deck)


def test_several_tables_and_words_that_choose_between_equals(few_bets):
    pair = "{} Pair\nEvent Pays Probability\nWin 11 0.074699\nLoss -1 0.925301\nTotal 1\n"
    table = exact.table(pair.format("Player") + pair.format("Banker") + TABS)
    assert table.bets == ("player-pair", "banker-pair", "lucky-6")
    assert "They fit banker-pair as well" in table.notes[0]


@pytest.mark.parametrize("form", ["The house edge is {}.", "Overall house edge of {}"])
def test_an_edge_stated_in_a_sentence(form):
    assert counts(exact.table(TABS + form.format("11.70%"), bet="lucky-6")) == (13, 0, 0)
    misprinted = exact.table(TABS + form.format("11.07%"), bet="lucky-6")
    assert wrong(misprinted) == [("House edge", "Return")]


@pytest.mark.parametrize("between", ["\t", " ", "|"])
@pytest.mark.parametrize(("heading", "words"), [("1 in", ""), ("Odds", "1 in ")])
def test_chances_as_one_in_so_many(heading, words, between):
    def table(first):
        odds = zip(LUCKY_6, [first, "26.8", "1.06"], strict=False)
        rows = [[*row[:2], row[3], words + each] for row, each in odds]
        text = text_of(rows, between, ["Event", "Pays", "Probability", heading])
        text = re.sub(r"(?m)^.*\|.*$", r"|\g<0>|", text)
        return exact.table(text, bet="lucky-6")

    assert counts(table("60.2")) == (6, 0, 0) and "Not checked" not in str(table("60.2"))
    assert wrong(table("66.2")) == [("Banker wins with 3-card 6", "1 in")]


def test_what_is_not_checked_is_said():
    text = TABS.replace("Loss", "Total wins\t\t\t0.053864\t0.829152\nLoss")
    table = exact.table(text + "Standard deviation: 3.88\n", bet="lucky-6")
    assert counts(table) == (12, 0, 0) and table.notes[1:] == (
        "The table has its own pays for 'Banker wins with 3-card 6' (23 to 1, not 20 to 1).",
        "Not checked: 'Total wins 0.053864 0.829152' and 'Standard deviation: 3.88'.",
    )


@pytest.mark.parametrize("bet", ["lucky-6", None])
def test_the_edge_under_a_table_is_checked(bet, few_bets):
    text, edge, back = (TABS, "11.70%", "88.30%") if bet else (MADE_UP, "7.69%", "92.31%")
    right = exact.table(f"{text}House edge: {edge}\nRTP\t\t\t\t{back}\n", bet=bet)
    assert right.figures == exact.table(text, bet=bet).figures + 2 and not right.unexplained
    assert wrong(exact.table(f"{text}House edge = 11.07%", bet=bet)) == [("House edge", "Return")]


def test_a_title_that_names_other_decks():
    text = "Lucky 6, six decks\n" + TABS
    assert "on 8 decks. Mend the title" in refused("tables", "-", "--bet=lucky-6", stdin=text)
    assert exact.table(text, bet="lucky-6", decks=8).agree == 12
    rough = "Tie, 6 decks\nEvent Pays Probability\nWin 8 9.5%\nLoss -1 90.5%\n"
    assert exact.table(rough, bet="tie").parts[0].shoe == exact.Shoe.decks(6)


def test_with_no_pays_the_total_shows_them():
    text = text_of([[row[0], *row[3:]] for row in LUCKY_6], "\t", ["", *HEADINGS[3:]])
    table = exact.table(text, bet="lucky-6")
    assert counts(table) == (8, 0, 0) and "23 to 1, not 20 to 1" in table.notes[1]


def test_chances_as_fractions():
    text = "Hand Pays Probability Return\nPair 11 31/415 341/415\nOther -1 384/415 -384/415\n"
    assert counts(exact.table(text, bet="player-pair")) == (4, 0, 0)


def test_a_lone_count_does_not_vouch_for_itself():
    table = exact.table("Hand Pays Ways Probability\nPair 11 6,479 0.074699\n", bet="player-pair")
    assert counts(table) == (1, 0, 0) and "counts were not checked" in table.notes[-1]


def test_a_rows_only_figure_is_misprinted():
    table = exact.table("Event Pays Probability\nWin 40 0.022543\n", bet="dragon-7")
    assert wrong(table) == [("Win", "Probability")] and table.parts[0].shoe == exact.Shoe.decks(8)


def test_rough_figures_do_not_name_a_bet(few_bets):
    text = "Event Pays Probability\nWin {} 7.47%\nLoss -1 92.53%\n"
    assert exact.table(text.format(12)).bets == (None,)
    assert exact.table(text.format(11)).bets == ("banker-pair",)


def test_a_table_of_no_known_bet_is_checked_against_itself():
    data = run_json("tables", "-", "--check", stdin=MADE_UP)
    found = data["tables"]["table"]
    assert found["bets"] == [None] and data["agree"] == data["figures"] == 10
    assert "only the table's own arithmetic" in found["notes"][0]
    assert 'name = "Top prize", when = "CONDITION", pays = "100"' in found["notes"][1]


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("0.091374", "0.091734", ("Small prize", "Probability")),
        ("0.371113", "0.317113", ("Top prize", "Return")),
        ("0.371113", "0.371115", ("Top prize", "Return")),
        ("911", "191", ("Small prize", "Ways")),
        ("100 to", "150 to", ("Top prize", "Pays")),
        ("9,970", "9,790", ("Total", "Ways")),
        ("-0.076931", "-0.067931", ("Total", "Return")),
    ],
)
def test_a_table_that_contradicts_itself(old, new, place, few_bets):
    row, column = place
    assert wrong(exact.table(MADE_UP.replace(old, new))) == [
        (row, column.replace("Ways", "Combinations"))
    ]


def test_chances_that_do_not_sum_to_1(few_bets):
    table = exact.table("Event Pays Probability\nA 9 0.1234\nB 1 0.2111\nLoss -1 0.6555\n")
    (cell,) = (cell for cell in table.cells if cell.differs)
    assert (cell.printed.value, cell.value) == (Fraction(99, 100), 1)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Just some words.\nAnd more.\n", "has no return table"),
        ("Event Pays\nWin 8\nLoss -1\n", "has no return table"),
        (TABS.replace("0.037247", "O.O37247"), "line 3: cannot read"),
        (SPACES.replace("0.446961", "0.44696l"), "line 3: cannot read"),
        (TABS + text_of(LUCKY_6, headings=None), "line 9: this is a second total"),
        (TABS * 101, "over 500 lines"),
        (TABS + "x" * 40_000 + "\n" + ("y" * 40_000 + "\n") * 2, "100,000 characters"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read(text, said):
    assert said in refused("tables", "-", "--check", "--bet", "lucky-6", stdin=text)
