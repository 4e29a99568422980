"""LaTeX fragments, as text and as a real LaTeX sets them."""

import os
import shutil
import subprocess

import pytest

import exact
from tests import surface
from tests.helpers import run

PREAMBLE = r"\documentclass{article}\usepackage{amsmath,booktabs}"
HOSTILE = r"[*] \input{x} $5 & 100% #1 a_b ^~ <|> -- `q' ♠ é }"

needs_latex = pytest.mark.skipif(
    not shutil.which("pdflatex") and not os.environ.get("CI"), reason="needs pdflatex"
)


def typeset(fragments, folder):
    """The text of the pages. Nothing may run off one by more than a point or two."""
    for number, fragment in enumerate(fragments):
        (folder / f"part{number}.tex").write_text(fragment, "utf-8")
    parts = "".join(rf"\input{{part{number}}}\clearpage" for number in range(len(fragments)))
    (folder / "book.tex").write_text(
        rf"{PREAMBLE}\hfuzz=2pt\begin{{document}}{parts}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "book.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert [line for line in done.stdout.splitlines() if "Overfull" in line] == []
    return subprocess.check_output(["pdftotext", "-layout", "book.pdf", "-"], cwd=folder, text=True)


def hostile_bet():
    return exact.Bet(HOSTILE, [exact.Line(HOSTILE, "tie", 8)])


def test_a_tex_file_gets_booktabs_tables(tmp_path):
    run("odds", "--out", path := tmp_path / "odds.tex")
    text = path.read_text("utf-8")
    assert text == exact.render(exact.odds(), "latex")
    assert r"Banker & 45.8597\% & 50.6825\%" in text and r"\toprule" in text
    assert "─" not in text and r"\documentclass" not in text


def test_a_report_is_not_saved_as_a_bet_file(tmp_path):
    with pytest.raises(exact.InputError, match="would not open as TOML"):
        exact.save(exact.Bet.load("tie").with_pays([9]), tmp_path / "tie.toml")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@needs_latex
def test_an_author_can_hide_the_notes(tmp_path):
    fragment = exact.render(exact.table("lucky-6"), "latex")
    assert "figures agree" in typeset([fragment], tmp_path)
    bare = typeset([r"\newcommand{\exactnote}[1]{}" + fragment], tmp_path)
    assert "0.446961" in bare and "figures" not in bare


def test_a_users_text_is_escaped():
    text = exact.render(exact.odds(bets=hostile_bet()), "latex", title=HOSTILE)
    assert r"\input" not in text and r"\textbackslash{}input\{x\} \$5 \& 100\% \#1" in text


@pytest.mark.slow
@needs_latex
def test_every_command_compiles_and_stays_on_the_page(tmp_path):
    fragments = [
        run(*arguments, "--format", "latex", stdin=stdin, status=status).stdout
        for arguments, stdin, status in surface.RUNS.values()
    ]
    fragments.append(exact.render(exact.odds(exact.Shoe.decks(10**12)), "latex", digits=90))
    assert "45.8597%" in typeset([exact.render(exact.odds(), "latex"), *fragments], tmp_path)


@pytest.mark.slow
@needs_latex
def test_every_published_table_compiles_and_stays_on_the_page(tmp_path):
    tables = exact.check_tables().tables.values()
    assert "16.6836%" in typeset([exact.render(table, "latex") for table in tables], tmp_path)


@pytest.mark.slow
@needs_latex
def test_a_users_text_is_set_as_text(tmp_path):
    results = [exact.sheet(hostile_bet()), exact.formula(hostile_bet())]
    pages = typeset([exact.render(each, "latex", title=HOSTILE) for each in results], tmp_path)
    assert "input{x} $5 & 100% #1" in pages
