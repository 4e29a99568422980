"""A whole log under one tableau: its sections, how each is read, and their coups in order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from exact.common.errors import argument, quote, some_of
from exact.common.progress import Progress
from exact.game.tableau import Tableau
from exact.logs.logged_coup import Doubts, LoggedCoup
from exact.logs.readings import Reading, chosen_reading
from exact.logs.section import Section
from exact.logs.time_order import times_out_of_order
from exact.logs.unchecked_claims import unchecked_claims
from exact.logs.wagers.unchecked_pays import bets_apart, unchecked_pays
from exact.logs.wagers.wager_reader import WagerReader
from exact.reading.rows import RowFile

_MOST_NAMED = 5
_OF_NOTES = re.compile(r"about|notes?|read ?me", re.IGNORECASE)  # sheets that need no coups


def _some_of(titles: Sequence[str]) -> str:
    return some_of(list(map(quote, titles)), _MOST_NAMED)


class LogReader:
    """What the audit reads a log through.

    There are several `sections` only for a workbook with a sheet for each shoe. `passed_over`
    has the file's other sheets, tables or lists.

    Attributes
    ----------
    name, unit : str
        The file, and what `LoggedCoup.line` counts in it.
    layout : str
        How it was understood.
    misread : str
        A warning that the layout is probably wrong, which is to be shown first, or empty text.
    carried : list of str
        The names of the columns that each coup carries.
    """

    def __init__(
        self,
        sections: Sequence[Section],
        passed_over: Sequence[RowFile],
        card_order: str | None,
        tableau: Tableau,
    ) -> None:
        self._sections, self._passed_over = sections, passed_over
        self._other_sheets = [x.part.title for x in passed_over if x.part.kind == "sheet"]
        self._card_order, self._tableau = card_order, tableau
        self.name, self.unit = sections[0].file.name, sections[0].file.part.unit
        self.any_ten = any(section.reader.any_ten for section in sections)
        self.carried = list(dict.fromkeys(name for x in sections for name in x.reader.carried))
        self._readings = self._chosen_readings()
        misread = (reading.misread for reading in self._readings.values())
        self.misread = next(filter(None, misread), "")
        self.layout = "; ".join(self._described())

    def under(self, tableau: Tableau) -> "LogReader":
        """The same log, read by other rules, which may bear out another order of its cards."""
        if tableau == self._tableau:
            return self
        return LogReader(self._sections, self._passed_over, self._card_order, tableau)

    def has(self, role: str) -> bool:
        """Whether some column has this role. Sheets are shoes."""
        if role == "shoe" and len(self._sections) > 1:
            return True
        return any(section.layout.columns(role) for section in self._sections)

    def headings(self, role: str) -> list[str]:
        """The names of the columns with this role, in the first section with stakes."""
        return self._with_stakes().layout.headings(role)

    @property
    def wagers(self) -> WagerReader:
        """That of the first section with stakes."""
        return self._with_stakes().reader.wagers

    def _with_stakes(self) -> Section:
        staked = (section for section in self._sections if section.layout.columns("stake"))
        return next(staked, self._sections[0])

    def has_made_cases(self) -> bool:
        """Whether its coups are those that `vectors` makes to order, and so were never shuffled."""
        layout = self._sections[0].layout
        return layout.is_of_vectors() and bool(layout.body.column(layout.unused()["case"]))

    def progress(self) -> Progress:
        return self._sections[0].file.progress()

    def _chosen_readings(self) -> dict[Section, Reading]:
        """Sheets with the same columns are judged together, as a short one may show nothing."""
        alike: dict[str, list[Section]] = {}
        for section in self._sections:
            alike.setdefault(section.shape.described("deal"), []).append(section)
        readings: dict[Section, Reading] = {}
        for sections in alike.values():
            reading = chosen_reading(sections, self._tableau, self._card_order)
            readings |= dict.fromkeys(sections, reading)
        return readings

    def _phrases(self, section: Section) -> list[str]:
        reading = self._readings[section]
        return section.described(reading.dealing, reading.evidence)

    def _described(self) -> Iterator[str]:
        first, *later = self._sections
        yield first.layout.body.described()
        yield from self._phrases(first)
        if marker := first.first_marker(self._readings[first].dealing):
            yield f"rows that are not coups are passed over, as is {marker}"
        if later:
            titles = [section.file.part.title for section in later]
            yield f"then a fresh shoe for each later sheet: {_some_of(titles)}"
        said = set(self._phrases(first))
        for section in later:
            if unsaid := [phrase for phrase in self._phrases(section) if phrase not in said]:
                yield f"in sheet {quote(section.file.part.title)}, {'; '.join(unsaid)}"
                said.update(unsaid)
        if self._other_sheets:
            yield f"not read: {_some_of(self._other_sheets)}"

    def _standing_doubts(self) -> Doubts:
        """Those that the first rows show."""
        warnings = [self.misread]
        for section in self._sections:
            sample = self._readings[section].sample
            warnings += unchecked_claims(section, sample) + times_out_of_order(sample)
            if not section.layout.is_of_vectors():
                warnings += unchecked_pays(section.layout)
        warnings += bets_apart(self._passed_over)
        if titles := [title for title in self._other_sheets if not _OF_NOTES.fullmatch(title)]:
            warnings.append(
                f"No coups were found in {_some_of(titles)}. If a sheet has some, "
                f"choose it with {argument('sheet')} to see why they were not read."
            )
        return {warning: warning for warning in warnings if warning}

    def coups(self, doubts: Doubts | None = None) -> Iterator[LoggedCoup]:
        """One pass over the log. Its warnings are added to `doubts` as they are found."""
        if doubts is None:
            doubts = {}
        else:
            doubts.update(self._standing_doubts())
        for section in self._sections:
            coups = section.coups(self._readings[section].dealing, doubts)
            if len(self._sections) == 1:
                yield from coups
            else:
                yield from self._of_sheet(coups, section.file.part.title)

    def _of_sheet(self, coups: Iterator[LoggedCoup], title: str) -> Iterator[LoggedCoup]:
        every_column = dict.fromkeys(self.carried, "")
        for coup in coups:
            shoe = f"{title}: {coup.shoe}" if coup.shoe else title
            yield replace(coup, shoe=shoe, carried=every_column | coup.carried)
