r"""Reports as a LaTeX fragment for `\input`, which needs only the package booktabs.

A tabular can be broken neither across nor down a page. So a wide table is split as on a terminal,
and a long one into runs of rows, each under its headings.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from exact.display.report import Column
from exact.display.writer import (
    GAP,
    Sized,
    Writer,
    fitted,
    heading_rows,
    rows_of,
    width_of,
    wrapped,
)

# The letters that the text of the standard article class holds in each size of type, with its gaps.
_PAGE_LETTERS = {r"\footnotesize": 82, r"\scriptsize": 86}
_PAGE_LINES = 42
_LETTER_EMS = 0.49  # so that a page of letters is no wider than the page
_LONGEST_UNBROKEN = 40  # letters of one word or number

_SYMBOLS = {
    "±": "pm",
    "≈": "approx",
    "×": "times",
    "≤": "le",
    "≥": "ge",
    "≠": "ne",
    "∞": "infty",
    "√": "surd",
    "→": "rightarrow",
    "♠": "spadesuit",
    "♥": "heartsuit",
    "♦": "diamondsuit",
    "♣": "clubsuit",
    "~": "sim",
}
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {sign: f"$\\{name}$" for sign, name in _SYMBOLS.items()}
    # After the \\ that ends a row, LaTeX would take these for its arguments.
    | {sign: f"{{{sign}}}" for sign in "[*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
    }
)
_MINUS = re.compile(r"(?<![\w%)-])-(?=[0-9])")
_OPENING_QUOTE = re.compile(r"(?<![^\s(])'")
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_LONG_WORD = re.compile(rf"\S{{{_LONGEST_UNBROKEN + 1},}}")
_AFTER_PART_OF_ADDRESS = re.compile(r"(?<=[/_-])(?!/)|(?=\.)")
_BREAK = "\0"  # no text has one, since control characters have become spaces


def _breakable(word: re.Match[str]) -> str:
    """A web address breaks between its parts, and anything else anywhere."""
    return _BREAK.join(_AFTER_PART_OF_ADDRESS.split(word[0]) if "://" in word[0] else word[0])


def latex_text(text: str) -> str:
    r"""A user's text, which stays text. A very long word or number may be broken.

    >>> print(latex_text("50% & -1 --x_y"))
    50\% \& $-$1 -{}-x\_y
    """
    text = _LONG_WORD.sub(_breakable, text)
    text = _MINUS.sub("−", text).translate(_ESCAPES)
    text = _OPENING_QUOTE.sub("`", text)
    return _LIGATURE.sub(r"\1{}", text).replace(_BREAK, r"\allowbreak{}")


def _cell(text: str, column: Column, width: int) -> str:
    if text == "-":  # an empty cell, which must not look like a minus
        return "--"
    if width_of(text) <= width:
        return latex_text(text)
    ragged = r"\raggedleft" if column.numeric else r"\raggedright"
    return rf"\parbox[t]{{{width * _LETTER_EMS:.1f}em}}{{{ragged} {latex_text(text)}\strut}}"


def _row(texts: Sequence[str], sized: Sized) -> str:
    cells = [_cell(text, *column) for text, column in zip(texts, sized, strict=True)]
    return " & ".join(cells) + " \\\\\n"


def _height(texts: Sequence[str], sized: Sized) -> int:
    return max(
        max(len(wrapped(text, width)), -(-width_of(text) // width))
        for text, (_, width) in zip(texts, sized, strict=True)
    )


def _within_page(sized: Sized, room: int) -> Sized:
    """A column whose longest word would run off the page is narrowed, and the word is broken."""
    excess = sum(width + GAP for _, width in sized) - GAP - room
    widest = max(width for _, width in sized)
    most = max(_LONGEST_UNBROKEN, widest - max(excess, 0))
    return [(column, min(width, most)) for column, width in sized]


def _tabulars(sized: Sized, size: str) -> Iterator[str]:
    alignment = "".join("r" if column.numeric else "l" for column, _ in sized)
    headings = "".join(_row(row, sized) for row in heading_rows(sized) if any(row))
    start = (
        f"{{{size}\\setlength{{\\tabcolsep}}{{0.4em}}\\noindent\n"
        f"\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}\n\\toprule\n{headings}\\midrule\n"
    )
    end = "\\bottomrule\n\\end{tabular}\\par}\n"
    body, lines = "", 0
    for row in rows_of(column for column, _ in sized):
        lines += _height(row, sized)
        if body and lines > _PAGE_LINES:
            yield start + body + end
            body, lines = "", _height(row, sized)
        body += "\\midrule\n" * bool(body and row[0] == "Total") + _row(row, sized)
    yield start + body + end


def _set_in(font: str) -> str:
    return rf"{{{font}\raggedright %s\par}}" + "\n"


def _as_note(template: str) -> str:
    return f"\\exactnote{{{template.rstrip()}}}\n"


class Latex(Writer):
    gap = "\n\\bigskip\n"
    closing = "\\bigskip\n"

    def __init__(self) -> None:
        self.templates = {
            "title": "% This needs \\usepackage{booktabs}.\n"
            "\\providecommand{\\exactnote}[1]{#1}\\par\\bigskip\n"
            "\\noindent\\textbf{%s}\\par\\nopagebreak\n",
            "caption": _set_in(r"\small\bfseries") + "\\nopagebreak\\smallskip\n",
            "text": _set_in(r"\small"),
            "fact": _as_note(_set_in(r"\small")),
            "note": _as_note(_set_in(r"\nopagebreak\smallskip\footnotesize")),
            "warning": _set_in(r"\small\bfseries"),
            "item": _set_in(r"\footnotesize\hangindent=1em"),
        }

    def styled(self, template: str, text: str) -> str:
        return template.replace("%s", latex_text(text))

    def facts(self, facts: dict[str, str]) -> str:
        return self.said("fact", *(f"{label}: {fact}" for label, fact in facts.items()))

    def rows(self, chunks: Iterable[list[Column]], naming: int) -> Iterator[str]:
        for columns in chunks:
            by_size = {
                size: [_within_page(sized, room) for sized in fitted(columns, naming or 1, room)]
                for size, room in _PAGE_LETTERS.items()
            }
            size = min(by_size, key=lambda size: len(by_size[size]))  # smaller, if in fewer parts
            tabulars = (each for sized in by_size[size] for each in _tabulars(sized, size))
            yield ("" if naming else self.gap) + "\n\\medskip\n".join(tabulars)
