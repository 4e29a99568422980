"""Reports as Markdown and HTML. Users' text is always escaped."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from urllib.parse import quote

from exact.display.report import Link, Report, Table, cell_text, one_line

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
 td.long { word-break: break-all;
  white-space: normal; }
.warning { border: 2px solid #a40000; color: #a40000; font-weight: 600; padding: .4em .7em; }
.note { color: #555; font-size: .9em; margin: .4em 0; }
@page { margin: 14mm; }
@media print { body { font-size: 8.5pt; margin: 0; padding: 0; } section { overflow: visible; } }
"""


def markdown_text(text: str) -> str:
    if isinstance(text, Link):
        return f"[{markdown_text(str(text))}]({quote(text)})"
    text = re.sub(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown_row(texts: Iterable[str]) -> str:
    return f"| {' | '.join(map(markdown_text, texts))} |\n"


def markdown_head(columns: Sequence[str], numeric: Iterable[bool]) -> str:
    return markdown_row(columns) + f"|{'|'.join('--:' if n else '---' for n in numeric)}|\n"


def markdown_table(table: Table, digits: int | None) -> str:
    head = markdown_head(table.columns, map(table.numeric, range(len(table.columns))))
    return head + "".join(markdown_row(cell_text(x, digits) for x in row) for row in table.rows)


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
    facts = (f"- **{markdown_text(k)}:** {markdown_text(v)}\n" for k, v in report.facts.items())
    blocks += ["".join(facts)]
    blocks += [f"**Warning:** {markdown_text(warning)}\n" for warning in report.warnings]
    for table in report.tables:
        blocks.append(markdown_section(table, digits))
    blocks += [f"{markdown_text(note)}\n" for note in report.footnotes()]
    return "\n".join(filter(None, blocks))


def element(tag: str, text: str, style: str = "") -> str:
    attribute = f' class="{style}"' if style else ""
    inner = escape(one_line(text))
    if isinstance(text, Link):
        inner = f'<a href="{quote(text)}">{inner}</a>'
    return f"<{tag}{attribute}>{inner}</{tag}>"


def html_row(tag: str, texts: Iterable[str], numeric: Iterable[bool]) -> str:
    cells = (
        element(tag, text, "number" + " long" * (len(text) > 60))
        if is_number
        else element(tag, text, "short" * (" " in text and len(text) < 14))
        for text, is_number in zip(texts, numeric, strict=True)
    )
    return f"<tr>{''.join(cells)}</tr>\n"


def html_table(table: Table, digits: int | None, heading: str) -> str:
    numeric = [table.numeric(column) for column in range(len(table.columns))]
    rows = (
        html_row("td", (cell_text(cell, digits) for cell in row), numeric) for row in table.rows
    )
    return (
        f"<section>{element(heading, table.title) * bool(table.title)}\n"
        f"<table>\n<thead>{html_row('th', table.columns, numeric)}</thead>\n"
        f"<tbody>\n{''.join(rows)}</tbody></table>\n"
        f"{element('p', table.note, 'note') * bool(table.note)}</section>\n"
    )


def html_body(report: Report, digits: int | None, notebook: bool = False) -> str:
    headings = ("h4", "h5") if notebook else ("h1", "h2")
    facts = "".join(element("dt", k) + element("dd", v) for k, v in report.facts.items())
    return "".join(
        [
            f"{element(headings[0], report.title)}\n<dl>{facts}</dl>\n",
            *(element("p", f"Warning: {text}", "warning") + "\n" for text in report.warnings),
            *(html_table(table, digits, headings[1]) for table in report.tables),
            *(element("p", note, "note") + "\n" for note in report.footnotes()),
        ]
    )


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
