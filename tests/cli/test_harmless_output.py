"""Output harms no file, and no terminal."""

import os
import stat
import subprocess
import sys

import pytest

import exact
from tests.helpers import refused, run

EXACT = [sys.executable, "-m", "exact"]
SHOES = "0,1,2,3,4,5,6,7,8,9\n9,2,0,3,1,4,0,2,3,1\n"

posix = pytest.mark.skipif(os.name != "posix", reason="needs /dev and links")


def status_of(*arguments, **streams):
    return subprocess.run([*EXACT, *map(str, arguments)], **streams).returncode


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_an_open_stream_is_added_to(name, tmp_path):
    (tmp_path / "link").symlink_to("/dev/stdout")
    (notes := tmp_path / "notes.txt").write_text("My notes\n")
    with notes.open("a") as adding:
        assert status_of("tableau", "--out", tmp_path / name, stdout=adding) == 0
    assert notes.read_text(encoding="utf-8").startswith("My notes\nThe tableau")


@pytest.mark.parametrize("option", ["--out=kept.csv", "--out=kept.xlsx", "--plot=kept.png"])
def test_a_read_only_file_is_kept(option, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (kept := tmp_path / option.partition("=")[2]).write_text("mine")
    kept.chmod(0o444)
    assert "read-only" in refused("grid", "--rows", "size", option)
    assert kept.read_text() == "mine"


def test_one_read_only_table_stops_them_all(tmp_path):
    (index := tmp_path / "index.txt").write_text("mine")
    index.chmod(0o444)
    with pytest.raises(exact.InputError, match="read-only"):
        exact.write_tables(exact.check_tables("headline"), tmp_path)
    assert list(tmp_path.iterdir()) == [index]


@posix
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (private := tmp_path / "private.csv").write_text("old")
    private.chmod(0o600)
    (link := tmp_path / "link.csv").symlink_to(private)
    run("tableau", "--out", link)
    assert link.is_symlink() and private.read_text().startswith("Banker")
    assert stat.S_IMODE(private.stat().st_mode) == 0o600


@pytest.mark.parametrize("other", ["a.svg", "./a.svg", "A.svg"])
def test_the_report_and_the_plot_need_two_names(other, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "two names" in refused("sheet", "tie", "--out", other, "--plot", "a.svg")
    assert not list(tmp_path.iterdir())


def test_input_is_not_written_over_through_a_stream(tmp_path):
    (shoes := tmp_path / "s.csv").write_text(SHOES)
    with shoes.open() as reading:
        assert status_of("batch", "-", "--out", shoes, stdin=reading) == 2
    with shoes.open("a") as adding:
        assert status_of("batch", shoes, stdout=adding) == 2
    assert shoes.read_text() == SHOES


def test_a_tableau_is_not_written_over(tmp_path):
    (rules := tmp_path / "rules.toml").write_text("player_draws_on = [0, 1]")
    assert "being read" in refused("odds", "--tableau", rules, "--out", rules)


@pytest.mark.parametrize("name", ["x.docx", "x.ODS", "x.csv.gz", "x.parquet", "x.xml", "x/", ""])
def test_a_name_that_would_mislead_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Cannot write" in refused("tableau", "--out", name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["report", "report.log", "run.2026"])
def test_any_other_name_gets_the_table(name, tmp_path):
    run("tableau", "--out", tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-8").startswith("The tableau")


@posix
def test_no_escape_reaches_a_terminal(tmp_path):
    text = 'name = "a\\u001b]0;x\\u0007\\u009b"\n[[line]]\nwhen = "player.pair"\npays = 8'
    (bet := tmp_path / "b\x1b]0;y\x07.toml").write_text(text)
    (shoes := tmp_path / "s\x1b]0;z\x07.csv").write_text(SHOES.replace("9,2", "x,2"))
    outputs = [
        run("odds", "--bet", bet, "--format", "csv").output,
        refused("odds", "--bet", bet, "--shoe", "0=9 1=9"),
        refused("batch", shoes),
        refused("odds", bet),
    ]
    assert not set("".join(outputs)) & set("\x1b\x07\x9b")
