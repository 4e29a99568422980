"""One file for each way in which a log lays out its coups.

To add a shape, write a `Shape` that turns rows into coups, and name it in `SHAPES`.
"""

from exact.logs.row_reader import RowReader
from exact.logs.shapes.by_hand import ByHand
from exact.logs.shapes.card_a_row import CardARow
from exact.logs.shapes.labelled_list import LabelledList
from exact.logs.shapes.one_list import OneList
from exact.logs.shapes.run_of_cards import RunOfCards
from exact.logs.shapes.shape import Shape

# Tried in this order.
SHAPES: tuple[type[Shape], ...] = (ByHand, LabelledList, CardARow, RunOfCards, OneList)


def shape_of(reader: RowReader) -> Shape:
    return next(shape(reader) for shape in SHAPES if shape.fits(reader.layout))
