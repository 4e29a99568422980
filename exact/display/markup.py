"""Reports as Markdown and HTML. Users' text is always escaped."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from urllib.parse import quote

from exact.display.cells import Link
from exact.display.report import Column, Table
from exact.display.writer import Writer, rows_of

_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>%s</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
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
.note, .item { color: #555; font-size: .9em; margin: .4em 0; }
@page { margin: 14mm; }
@media print { body { font-size: 8.5pt; margin: 0; padding: 0; } section { overflow: visible; } }
</style></head>
<body><h1>%s</h1>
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
    def __init__(self) -> None:
        self.templates = dict.fromkeys(["text", "note"], "\n%s\n")
        self.templates |= {"title": "# %s\n", "caption": "\n## %s\n", "item": "- %s\n"}
        self.templates["warning"] = "\n**%s**\n"

    def styled(self, template: str, text: str) -> str:
        return template % _markdown(text)

    def facts(self, facts: dict[str, str]) -> str:
        lines = [f"- **{_markdown(label)}:** {_markdown(fact)}\n" for label, fact in facts.items()]
        return "".join(["\n", *lines]) if facts else ""

    def rows(self, chunks: Iterable[list[Column]], naming: int) -> Iterator[str]:
        for number, columns in enumerate(chunks):
            if number == 0:
                rules = ["--:" if column.numeric else "---" for column in columns]
                yield f"\n{_markdown_row(_headings(columns))}|{'|'.join(rules)}|\n"
            yield "".join(map(_markdown_row, rows_of(columns)))


def _html_cell(tag: str, text: str, is_number: bool) -> str:
    """Its classes align it, and say whether its text may be broken."""
    style = ""
    if is_number:
        style = (
            ' class="number long"' if len(text) > _LONGEST_UNBROKEN_NUMBER else ' class="number"'
        )
    elif " " in text and len(text) <= _LONGEST_UNBROKEN_TEXT:
        style = ' class="short"'
    inner = f'<a href="{quote(text)}">{escape(text)}</a>' if type(text) is Link else escape(text)
    return f"<{tag}{style}>{inner}</{tag}>"


def _html_row(tag: str, texts: Iterable[str], columns: list[Column]) -> str:
    pairs = zip(texts, columns, strict=True)
    cells = [_html_cell(tag, text, column.numeric) for text, column in pairs]
    return f"<tr>{''.join(cells)}</tr>\n"


class Html(Writer):
    """A page that needs no other file, or the output of a notebook's cell.

    In a notebook the headings are smaller, to rank below the notebook's own.
    """

    def __init__(self, notebook: bool = False) -> None:
        self.templates = {x: f'<p class="{x}">%s</p>\n' for x in ("note", "warning", "item")}
        self.templates |= {"title": _PAGE, "caption": "<h2>%s</h2>\n", "text": "<p>%s</p>\n"}
        self.closing = "</div>" if notebook else "</body>\n</html>\n"
        if notebook:  # the classes keep Jupyter from reading dollar signs as mathematics
            self.templates["title"] = '<div class="tex2jax_ignore mathjax_ignore">\n<h4>%s</h4>\n'
            self.templates["caption"] = "<h5>%s</h5>\n"

    def styled(self, template: str, text: str) -> str:
        return template.replace("%s", escape(text))

    def facts(self, facts: dict[str, str]) -> str:
        terms = [f"<dt>{escape(label)}</dt><dd>{escape(facts[label])}</dd>" for label in facts]
        return f"<dl>{''.join(terms)}</dl>\n"

    def table(self, table: Table, digits: int | None) -> str:
        return f"<section>{super().table(table, digits)}</section>\n"

    def rows(self, chunks: Iterable[list[Column]], naming: int) -> Iterator[str]:
        yield "<table>\n"
        for number, columns in enumerate(chunks):
            if number == 0:
                yield f"<thead>{_html_row('th', _headings(columns), columns)}</thead>\n<tbody>\n"
            yield "".join(_html_row("td", row, columns) for row in rows_of(columns))
        yield "</tbody></table>\n"
