"""Reports as Markdown and HTML. Users' text is always escaped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from urllib.parse import quote

from exact.display.cells import Link
from exact.display.report import Column
from exact.display.writer import Style, TextTable, Writer, rows_of

_STYLE = """
body { font: 14px/1.4 system-ui, sans-serif; color: #1a1a1a; max-width: 60em; margin: 2em auto;
  padding: 0 1em; }
h1 { font-size: 1.6em; margin: 0 0 .5em; padding-bottom: .2em; border-bottom: 2px solid; }
h2 { font-size: 1.05em; margin: 1.3em 0 .3em; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1em 1em; margin: 0 0 1em; }
dt { font-weight: 600; } dd { margin: 0; overflow-wrap: anywhere; }
section { break-inside: avoid; overflow-x: auto; margin-top: 1em; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2em .6em; text-align: left; border-bottom: 1px solid #d5d5d5; }
th { border-bottom: 1px solid; vertical-align: bottom; } tr { break-inside: avoid; }
.number { text-align: right; } td.number, td.short { white-space: nowrap; }
td.long { word-break: break-all; white-space: normal; }
.warning { border: 2px solid #a40000; color: #a40000; font-weight: 600; padding: .4em .7em; }
.note { color: #555; font-size: .9em; margin: .4em 0; }
@page { margin: 14mm; }
@media print { body { font-size: 8.5pt; margin: 0; padding: 0; } section { overflow: visible; } }
"""

# An underscore within a word means nothing in Markdown.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])")
_LONGEST_UNBROKEN_NUMBER = 60
_LONGEST_UNBROKEN_TEXT = 13


def _headings(columns: list[Column]) -> list[str]:
    return [" ".join(column.heading).strip() for column in columns]


def _markdown(text: str) -> str:
    if isinstance(text, Link):
        return f"[{_markdown(str(text))}]({quote(text)})"
    return escape(_MARKDOWN_SIGNS.sub(r"\\\g<0>", text), quote=False)


def _markdown_row(texts: Iterable[str]) -> str:
    return f"| {' | '.join(map(_markdown, texts))} |\n"


class Markdown(Writer):
    def opening(self, title: str, facts: dict[str, str]) -> str:
        lines = [f"- **{_markdown(label)}:** {_markdown(fact)}\n" for label, fact in facts.items()]
        return f"# {_markdown(title)}\n" + ("\n" if facts else "") + "".join(lines)

    def table(self, table: TextTable) -> Iterator[str]:
        if table.title:
            yield f"\n## {_markdown(table.title)}\n"
        for number, columns in enumerate(table.chunks):
            if number == 0:
                rules = ["--:" if column.numeric else "---" for column in columns]
                yield f"\n{_markdown_row(_headings(columns))}|{'|'.join(rules)}|\n"
            yield "".join(map(_markdown_row, rows_of(columns)))
        if table.note:
            yield self.paragraphs([table.note], "note")

    def paragraphs(self, texts: Sequence[str], style: Style) -> str:
        joined = "".join(f"\n{_markdown(text)}\n" for text in texts)
        return joined.replace("Warning:", "**Warning:**", 1) if style == "warning" else joined

    def item(self, text: str) -> str:
        return f"- {_markdown(text)}\n"


def _element(tag: str, text: str, style: str = "") -> str:
    attribute = f' class="{style}"' if style else ""
    inner = escape(text)
    if isinstance(text, Link):
        inner = f'<a href="{quote(text)}">{inner}</a>'
    return f"<{tag}{attribute}>{inner}</{tag}>"


def _cell_style(text: str, is_number: bool) -> str:
    """The classes that align a cell, and say whether its text may be broken."""
    if is_number and len(text) > _LONGEST_UNBROKEN_NUMBER:
        return "number long"
    if is_number:
        return "number"
    if " " in text and len(text) <= _LONGEST_UNBROKEN_TEXT:
        return "short"
    return ""


def _html_row(tag: str, texts: Iterable[str], columns: list[Column]) -> str:
    pairs = zip(texts, columns, strict=True)
    cells = [_element(tag, text, _cell_style(text, column.numeric)) for text, column in pairs]
    return f"<tr>{''.join(cells)}</tr>\n"


class Html(Writer):
    """A page that needs no other file, or the output of a notebook's cell.

    In a notebook the headings are smaller, to rank below the notebook's own.
    """

    def __init__(self, notebook: bool = False) -> None:
        self._notebook = notebook

    def opening(self, title: str, facts: dict[str, str]) -> str:
        if self._notebook:  # the class keeps Jupyter from reading dollar signs as mathematics
            head = '<div class="tex2jax_ignore mathjax_ignore">\n' + _element("h4", title)
        else:
            head = (
                '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
                '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
                f"{_element('title', title)}\n<style>{_STYLE}</style>\n</head>\n<body>\n"
                + _element("h1", title)
            )
        terms = [_element("dt", label) + _element("dd", fact) for label, fact in facts.items()]
        return f"{head}\n<dl>{''.join(terms)}</dl>\n"

    def table(self, table: TextTable) -> Iterator[str]:
        yield "<section>"
        if table.title:
            yield _element("h5" if self._notebook else "h2", table.title)
        yield "\n<table>\n"
        for number, columns in enumerate(table.chunks):
            if number == 0:
                yield f"<thead>{_html_row('th', _headings(columns), columns)}</thead>\n<tbody>\n"
            yield "".join(_html_row("td", row, columns) for row in rows_of(columns))
        yield "</tbody></table>\n"
        if table.note:
            yield _element("p", table.note, "note")
        yield "</section>\n"

    def paragraphs(self, texts: Sequence[str], style: Style) -> str:
        return "".join(
            _element("p", text, "" if style == "text" else style) + "\n" for text in texts
        )

    def item(self, text: str) -> str:
        return self.paragraphs([text], "note")

    def closing(self) -> str:
        return "</div>" if self._notebook else "</body>\n</html>\n"
