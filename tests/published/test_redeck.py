"""A table for another number of decks."""

from fractions import Fraction

import exact
from exact import Shoe


def test_another_number_of_decks():
    table = exact.table("dragon-bonus", decks=6)
    total = table.parts[0].cells["Total", "Return"]
    assert (total.value, total.printed) == (
        -exact.house_edge("dragon-bonus-player", Shoe.decks(6)),
        None,
    )
    assert [cell.printed.text for cell in table.cells if cell.printed] == ["2.67%", "9.39%"]
    assert len(exact.table("banker-6-pays-half", decks=2).parts) == 2
    infinite = exact.table("jackpot-baccarat", decks="inf").parts[0].cells
    assert infinite["Four of a kind", "Probability"].value == Fraction(1, 13**3)
    assert infinite["Total", "Combinations"].value is None


def test_a_card_added_to_the_infinite_shoe_changes_nothing(tmp_path):
    path = tmp_path / "added.toml"
    part = '[[part]]\nrows = "lines"\ncolumns = ["probability"]'
    path.write_text(f'add = "7"\nwhen = "player.first.value == 7"\n{part}')
    for decks, chance in ((1, Fraction(5, 53)), ("inf", Fraction(1, 13))):
        assert exact.table(path, decks=decks).cells[0].value == chance
