"""The examples in the README, the manual and the notebooks, run as they stand.

In a page, a TOML block that starts with a file name, or `$ cat NAME`, makes that file. In a
command's output, `...` stands for any lines.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from exact.cli.group import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def check_command(line, shown):
    program, *arguments = shlex.split(line)
    if program == "cat":
        Path(*arguments).write_text(shown, "utf-8")
        return
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    if shown.startswith("Error"):  # the page wraps what a terminal would
        assert (result.exit_code, result.stderr.split()) == (2, shown.split())
        return
    lines = (r"(?:.*\n)*" if x == "..." else re.escape(x) + "\n" for x in shown.splitlines())
    assert re.fullmatch("".join(lines), result.stdout), f"{line}\n{result.stdout}"


def page_cases():
    """A page with examples that need pandas runs without them, and again whole as a slow test."""
    for page in filter(blocks, PAGES):
        yield pytest.param(page, False, id=page.name)
        if any("pandas" in text for _, text in blocks(page)):
            yield pytest.param(page, True, id=f"{page.name} with frames", marks=pytest.mark.slow)


@pytest.mark.parametrize(("page", "with_frames"), list(page_cases()))
def test_examples(page, with_frames, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    names = {}
    for language, text in blocks(page):
        if language == "toml":
            Path(text.split()[1]).write_text(text, "utf-8")
        elif language == "console":
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                check_command(*example.split("\n", 1))
        elif language == "pycon" and (with_frames or "pandas" not in text):
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert doctest.DocTestRunner(verbose=False).run(test, clear_globs=False).failed == 0
            names = test.globs


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text("utf-8").lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


def test_links():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            assert (target := page.parent / (path or page.name)).exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, anchor)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_notebooks(path):
    def pictures(notebook):
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        return sum("image/png" in output.get("data", {}) for output in outputs)

    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    saved = nbformat.read(path, 4)
    assert pictures(saved) == pictures(nbclient.execute(saved)) > 0
