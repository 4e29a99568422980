"""What every shape of log provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from exact.logs.card_orders import Dealing
from exact.logs.log_layout import LogLayout
from exact.logs.logged_coup import Doubts, LoggedCoup
from exact.logs.row_reader import RowReader
from exact.reading.parts import Row


class Shape(ABC):
    """`orders` are the card orders that it can have, with the usual one first."""

    orders: tuple[str, ...] = ("deal",)

    def __init__(self, reader: RowReader) -> None:
        self.reader, self.layout = reader, reader.layout

    @staticmethod
    @abstractmethod
    def fits(layout: LogLayout) -> bool:
        """Whether a log with these columns has this shape."""

    @abstractmethod
    def described(self, order: str) -> str:
        """Where the cards are, in words."""

    @abstractmethod
    def coups(self, rows: Iterable[Row], dealing: Dealing, doubts: Doubts) -> Iterator[LoggedCoup]:
        """A row with no cards is given as a coup too. Markers are told from coups later."""
