"""The parts of the source that are changed, and the tests that should notice."""

import tomllib
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
TABLEAU = "exact/game/tableau.py"


class Part(NamedTuple):
    source: str  # a pattern of paths, as are the tests
    tests: list[str]

    def source_files(self):
        return _matching(self.source)

    def test_files(self):
        return [file for pattern in self.tests for file in _matching(pattern)]


def _matching(pattern):
    return sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern))


def harmless(part):
    """The file and name of each of a part's mutants that is known to change no result."""
    files = tomllib.loads(Path(__file__).with_name("harmless.toml").read_text("utf-8"))
    return {
        (file, name)
        for file in part.source_files()
        for names in files.get(file, {}).values()
        for name in names
    }


LANGUAGE = "tests/language/test_*.py"
BETS = "tests/bets/test_*.py"
ESTIMATES = "tests/engine/test_estimates.py"
DEALING = "tests/analyses/counting/test_dealing.py"
VECTORS = "tests/files/audit/test_vectors.py"
ENGINE = ["tests/engine/test_*.py", "tests/analyses/counting/test_perfect.py"]


def _analyses(*names):
    return [f"tests/analyses/test_{name}.py" for name in names]


PARTS = {
    "tableau": Part(TABLEAU, ["tests/game/test_*.py"]),
    "distribution": Part("exact/common/distribution.py", ["tests/common/test_distribution.py"]),
    "engine": Part(
        "exact/engine/*.py",
        [*ENGINE, BETS, *_analyses("odds", "pricing", "roads", "formula", "foresight")],
    ),
    "language": Part(
        "exact/language/*.py",
        [LANGUAGE, BETS, ESTIMATES, VECTORS, DEALING, *_analyses("odds", "pricing", "layout")],
    ),
    "counting": Part("exact/analyses/counting/*.py", ["tests/analyses/counting/test_*.py"]),
    "risk": Part("exact/analyses/risk/*.py", ["tests/analyses/risk/test_*.py"]),
}
