"""What Windows does differently, acted out with stand-ins."""

import errno
import io
import os
import subprocess
import sys

import pytest

import exact
from exact.cli import process
from exact.cli.group import cli


def test_an_argument_is_not_taken_for_a_pattern(tmp_path):
    script = """if True:
        import os, types, click.core, exact.cli
        click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
        exact.cli.main()"""
    (other := tmp_path / "log1.csv").write_text("mine")
    command = [sys.executable, "-c", script, "tableau", "--out", tmp_path / "log[1].csv"]
    subprocess.run(command, check=True)
    assert other.read_text() == "mine" and (tmp_path / "log[1].csv").exists()


class ClosedPipe(io.StringIO):
    buffer = property(lambda self: self)

    def write(self, text):
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("arguments", [["tableau"], ["--help"]])
def test_a_closed_pipe_ends_quietly(arguments, monkeypatch, capsys):
    monkeypatch.setattr(process, "_ON_WINDOWS", True)
    monkeypatch.setattr(sys, "stdout", ClosedPipe())
    with pytest.raises(SystemExit) as stop:
        cli(arguments)
    assert (stop.value.code, capsys.readouterr().err) == (141, "")


def test_a_pipe_gets_utf8_and_line_breaks_as_they_were(tmp_path, monkeypatch):
    shoes = 'name,0,1,2,3,4,5,6,7,8,9\r\n"庄\r\nb",9,2,0,3,1,4,0,2,3,1\r\n'
    (path := tmp_path / "s.csv").write_bytes(shoes.encode())
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\r\n")
    monkeypatch.setattr(sys, "stdout", pipe)
    cli(["batch", str(path), "--format", "csv"], standalone_mode=False)
    assert pipe.buffer.getvalue().decode() == exact.render(exact.batch(path), "csv")
    assert b"\r\r" not in pipe.buffer.getvalue()


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_result_prints_in_any_code_page(encoding):
    script = "import exact; print(exact.odds(), exact.Bet('\\u5e84', exact.Bet.load('tie').lines))"
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert b"45.8597%" in printed and b"-----" in printed
