"""Reports as Markdown and HTML. Users' text is always escaped."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from urllib.parse import quote

from exact.display.cells import Link
from exact.display.report import Report, Table
from exact.display.safe_text import one_line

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


def markdown_text(text: str) -> str:
    if isinstance(text, Link):
        return f"[{markdown_text(str(text))}]({quote(text)})"
    return escape(_MARKDOWN_SIGNS.sub(r"\\\g<0>", one_line(text)), quote=False)


def markdown_row(texts: Iterable[str]) -> str:
    return f"| {' | '.join(map(markdown_text, texts))} |\n"


def markdown_head(columns: Sequence[str], numeric: Iterable[bool]) -> str:
    rules = ["--:" if is_number else "---" for is_number in numeric]
    return markdown_row(columns) + f"|{'|'.join(rules)}|\n"


def markdown_table(table: Table, digits: int | None) -> str:
    head = markdown_head(table.columns, table.numeric_columns())
    return head + "".join(map(markdown_row, table.texts(digits)))


def markdown_section(table: Table, digits: int | None) -> str:
    """A table, with its title and its note if it has them."""
    text = markdown_table(table, digits)
    if table.title:
        text = f"## {markdown_text(table.title)}\n\n{text}"
    if table.note:
        text += f"\n{markdown_text(table.note)}\n"
    return text


def to_markdown(report: Report, digits: int | None) -> str:
    blocks = [f"# {markdown_text(report.title)}\n"]
    if report.facts:
        facts = report.facts.items()
        lines = [f"- **{markdown_text(label)}:** {markdown_text(fact)}\n" for label, fact in facts]
        blocks.append("".join(lines))
    blocks += [f"**Warning:** {markdown_text(warning)}\n" for warning in report.warnings]
    for table in report.tables:
        blocks.append(markdown_section(table, digits))
    blocks += [f"{markdown_text(note)}\n" for note in report.footnotes()]
    return "\n".join(blocks)


def element(tag: str, text: str, style: str = "") -> str:
    """A user's text in an HTML element, with a class if a `style` is given."""
    attribute = f' class="{style}"' if style else ""
    inner = escape(one_line(text))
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


def html_row(tag: str, texts: Iterable[str], numeric: Iterable[bool]) -> str:
    pairs = zip(texts, numeric, strict=True)
    cells = [element(tag, text, _cell_style(text, is_number)) for text, is_number in pairs]
    return f"<tr>{''.join(cells)}</tr>\n"


def html_table(table: Table, digits: int | None, notebook: bool) -> str:
    """A table, with its title and its note if it has them."""
    numeric = table.numeric_columns()
    parts = ["<section>"]
    if table.title:
        parts.append(element("h5" if notebook else "h2", table.title))
    parts.append(f"\n<table>\n<thead>{html_row('th', table.columns, numeric)}</thead>\n<tbody>\n")
    parts += [html_row("td", row, numeric) for row in table.texts(digits)]
    parts.append("</tbody></table>\n")
    if table.note:
        parts.append(element("p", table.note, "note"))
    parts.append("</section>\n")
    return "".join(parts)


def html_body(report: Report, digits: int | None, notebook: bool = False) -> str:
    """In a notebook the headings are smaller, to rank below the notebook's own."""
    facts = [element("dt", label) + element("dd", fact) for label, fact in report.facts.items()]
    parts = [element("h4" if notebook else "h1", report.title), f"\n<dl>{''.join(facts)}</dl>\n"]
    parts += [element("p", f"Warning: {text}", "warning") + "\n" for text in report.warnings]
    parts += [html_table(table, digits, notebook) for table in report.tables]
    parts += [element("p", note, "note") + "\n" for note in report.footnotes()]
    return "".join(parts)


def html_frame(title: str, notebook: bool) -> tuple[str, str]:
    """What goes before and after the body: in a notebook, or on a page that needs no other file."""
    if notebook:  # the class keeps Jupyter from reading a pair of dollar signs as mathematics
        return '<div class="tex2jax_ignore mathjax_ignore">\n', "</div>"
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{element('title', title)}\n<style>{_STYLE}</style>\n</head>\n<body>\n",
        "</body>\n</html>\n",
    )


def to_html(report: Report, digits: int | None, notebook: bool = False) -> str:
    before, after = html_frame(report.title, notebook)
    return before + html_body(report, digits, notebook) + after
