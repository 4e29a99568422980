"""Where each shoe of a log starts, and signs that its rows are not in the order dealt."""

from exact.common.errors import quote
from exact.files.cells.columns import label
from exact.files.logs.hand_log import HandLog, LoggedCoup

_REMEMBERED = 10_000  # labels of shoes


class Order:
    """Follows a log's rows. `warnings` holds the first sign of each kind."""

    def __init__(self, log: HandLog) -> None:
        numbered = log._layout.unused("number")
        self._counter = next((name for name, at in log._carried.items() if at in numbered), None)
        self._shoe, self._number, self._past = "", -1, set[str]()
        self.warnings: dict[str, str] = {}

    def starts_a_shoe(self, coup: LoggedCoup) -> bool:
        starts = False
        if coup.shoe != self._shoe:
            starts = bool(self._shoe) and label(coup.shoe) != label(self._shoe)
            if starts:
                self._note_shoe(coup)
            self._shoe = coup.shoe
        if self._counter and (text := coup.carried[self._counter]).isdecimal() and len(text) < 30:
            if int(text) < self._number and not starts:
                self.warnings.setdefault(
                    "number",
                    f"At line {coup.line}, {quote(self._counter)} falls from {self._number} to "
                    f"{text}, but coups are taken in file order, from one shoe. Sort the rows, or "
                    "add a shoe column.",
                )
            self._number = int(text)
        return starts

    def _note_shoe(self, coup: LoggedCoup) -> None:
        if label(coup.shoe) in self._past:
            self.warnings.setdefault(
                "shoe",
                f"At line {coup.line}, shoe {quote(coup.shoe)} comes again, and is taken as fresh. "
                "If it is the same shoe, sort the rows by shoe.",
            )
        if len(self._past) == _REMEMBERED:
            self._past.clear()
        self._past.add(label(self._shoe))
