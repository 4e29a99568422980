"""The program as a whole process: installed, interrupted, and without its extras."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXACT = [sys.executable, "-m", "exact"]

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def output(*command, status=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_when_installed_elsewhere(tmp_path, source):
    pip, alone = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation", "--no-index"]
    if source == "wheel":
        output(*pip, "wheel", *alone, "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("exact_baccarat-*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a clone")
    output(*pip, "install", *alone, "--target", target := tmp_path / "site", package)
    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    assert str(target) in output(
        sys.executable, "-c", "import exact; print(exact.__file__)", **there
    )
    assert "45.8597%" in output(
        *target.glob("*/exact" + ".exe" * (os.name == "nt")), "odds", **there
    )
    assert "16.6836%" in output(*EXACT, "tables", "lucky-6", **there)
    assert (target / "exact" / "py.typed").exists()


def test_odds_loads_no_heavy_library():
    loaded = output(sys.executable, "-X", "importtime", "-m", "exact", "odds")
    assert "numpy" in loaded and not any(
        x in loaded for x in ("sympy", "openpyxl", "matplotlib", "rich")
    )


@pytest.mark.parametrize(
    ("library", "option"), [("matplotlib", "--plot=a.png"), ("distributed", "--scheduler=a")]
)
def test_a_missing_extra_names_its_command(library, option):
    script = f"import sys; sys.modules[{library!r}] = None; from exact.cli import main; main()"
    said = output(sys.executable, "-c", script, "count", "tie", "--perfect", option, status=2)
    assert f"pip install {library}" in said and "Traceback" not in said
    assert f"pipx inject exact-baccarat {library}" in said and f"--with {library}" in said


@pytest.fixture
def long_file(tmp_path):
    (path := tmp_path / "shoes.csv").write_text(
        "0,1,2,3,4,5,6,7,8,9\n" + "9,2,0,3,1,4,0,2,3,1\n" * 10**6
    )
    return path


@posix
def test_a_closed_pipe_ends_quietly(long_file):
    with subprocess.Popen([*EXACT, "batch", long_file], stdout=-1, stderr=-1) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix
@pytest.mark.slow
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_file_is_absent(long_file, stop):
    command = [*EXACT, "batch", long_file, "--out", long_file.with_name("out.csv")]
    with subprocess.Popen(command, stderr=-1, preexec_fn=_hear_interrupts) as process:
        while not any(path.stat().st_size for path in long_file.parent.glob("*.part")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(getattr(signal, stop))
        assert (len(process.stderr.readlines()), process.wait()) == (1, 130)
    assert list(long_file.parent.iterdir()) == [long_file]


@posix
@pytest.mark.slow
def test_a_long_count_stops_on_ctrl_c():
    command = [*EXACT, "count", "tie", "--perfect", "--left", "52"]
    with subprocess.Popen(command, stderr=-1, preexec_fn=_hear_interrupts) as process:
        assert b"17,279,601,405 compositions will take about" in process.stderr.readline()
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


def _on_importing(module, statement):
    """A command that runs `exact odds`, and this statement when the module is imported."""
    script = f"""if True:
        import signal, sys, exact.cli

        def on_event(event, arguments):
            if event == "import" and arguments[0] == {module!r}:
                {statement}

        sys.addaudithook(on_event)
        exact.cli.main()"""
    return [sys.executable, "-c", script, "odds"]


@posix
@pytest.mark.parametrize("module", ["click", "numpy"])
def test_ctrl_c_during_start_up(module):
    command = _on_importing(module, "signal.raise_signal(signal.SIGINT)")
    assert output(*command, status=130, preexec_fn=_hear_interrupts) == ""


@posix
def test_under_nohup_a_hangup_is_ignored():
    command = _on_importing("numpy", "signal.raise_signal(signal.SIGHUP)")
    said = output(*command, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    assert "45.8597%" in said


@pytest.mark.parametrize(
    ("module", "error", "message"),
    [
        ("click", "ImportError('broken')", "ImportError: broken"),
        ("numpy", "ZeroDivisionError('broken')", "ZeroDivisionError: broken"),
        ("numpy", "EOFError('broken')", "broken"),
        ("numpy", "MemoryError", "out of memory"),
    ],
)
def test_an_unforeseen_error_has_its_own_status(module, error, message):
    environment = os.environ | {"EXACT_TRACEBACK": ""}
    said = output(*_on_importing(module, f"raise {error}"), status=70, env=environment)
    assert message in said and len(said.splitlines()) == 1


def test_a_traceback_can_be_asked_for():
    environment = os.environ | {"EXACT_TRACEBACK": "1"}
    assert "Traceback" in output(*_on_importing("numpy", "1 / 0"), status=70, env=environment)


@posix
@pytest.mark.slow
def test_closed_streams(tmp_path):
    def without(descriptor, *arguments, status):
        return output(*EXACT, *arguments, status=status, preexec_fn=lambda: os.close(descriptor))

    assert "Standard output is closed" in without(1, "tableau", status=2)
    assert without(1, "tableau", "--out", tmp_path / "a.txt", status=0) == ""
    assert "House edge" in without(2, "sheet", "tie", status=0)
    assert "Standard input is closed" in without(0, "batch", "-", status=2)


@posix
@pytest.mark.parametrize("arguments", [["--help"], ["tableau", "--format", "xlsx"]])
def test_a_pipe_that_nobody_reads(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*EXACT, *arguments], stdout=writing, stderr=-1)
    os.close(writing)
    assert (done.stderr, done.returncode) == (b"", 141)


@posix
def test_a_workbook_is_refused_on_a_terminal():
    screen, terminal = os.openpty()
    done = subprocess.run([*EXACT, "tableau", "--format", "xlsx"], stdout=terminal, stderr=-1)
    os.close(screen)
    os.close(terminal)
    assert done.returncode == 2 and b"--out FILE.xlsx" in done.stderr


@posix
def test_a_warning_shows_once_on_a_terminal(tmp_path):
    lines = ['when = "tie"\npays = 5', 'when = "tie and size == 6"\npays = 20']
    (bet := tmp_path / "bet.toml").write_text("".join(f"[[line]]\n{line}\n" for line in lines))
    screen, terminal = os.openpty()
    subprocess.run([*EXACT, "odds", "--bet", bet], stdout=terminal, stderr=terminal, check=True)
    shown = os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)
    assert shown.count(b"Warning:") == 1


def _hear_interrupts():
    """A test run in the background would pass on its deafness to Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
