"""Do the tests bite? Run: python -m tests.mutants [FILE]...

Each cell of the tableau, and each operator and small constant of the engine, is changed in turn in
a copy of the project. The changes that no test notices are listed. Needs Linux or macOS.
"""

import ast
import resource
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]
TABLEAU = "exact/game/tableau.py"

ENGINE_TESTS = ["tests/test_odds.py", "tests/test_engine.py"]
TESTS = {TABLEAU: ["tests/game"], "exact/engine/suits.py": ["tests/test_suits.py"]}

SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Pow: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}


def tableau_mutants(source):
    def flipped(old, new):
        assert source.count(old) == 1
        return new.strip(), source.replace(old, new)

    for total in range(8):
        for name in ("player_draws_on", "banker_draws_when_player_stands"):
            line = f"{name}: frozenset[int] = frozenset(range(6))"
            yield flipped(line, f"{line} ^ {{{total}}}")
        for third in range(10):
            line = "...] = _BANKER_DRAWS_AGAINST"
            change = f"row ^ {{{third}}} if total == {total} else row"
            yield flipped(line, f"...] = tuple({change} for total, row in enumerate({line[7:]}))")


def arithmetic_mutants(source):
    for place in range(len(list(ast.walk(ast.parse(source))))):
        node = list(ast.walk(tree := ast.parse(source)))[place]
        before = ast.unparse(node) if isinstance(node, ast.expr | ast.AugAssign) else ""
        if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in SWAPS:
            node.op = SWAPS[type(node.op)]()
        elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
            node.ops[0] = SWAPS[type(node.ops[0])]()
        elif isinstance(node, ast.Constant) and type(node.value) is int:
            node.value += 1
        else:
            continue
        yield f"line {node.lineno}: {before} -> {ast.unparse(node)}", ast.unparse(tree)


def caught(job):
    file, _, source = job
    resource.setrlimit(resource.RLIMIT_AS, (6 * 2**30, -1))
    with tempfile.TemporaryDirectory() as copy:
        for folder in ("exact", "tests"):
            shutil.copytree(ROOT / folder, Path(copy, folder))
        Path(copy, file).write_text(source, "utf-8")
        pytest = [sys.executable, "-m", "pytest", "-xq", "--tb=no", *TESTS.get(file, ENGINE_TESTS)]
        try:
            return (
                subprocess.run(pytest, cwd=copy, capture_output=True, timeout=120).returncode != 0
            )
        except subprocess.TimeoutExpired:
            return True


if __name__ == "__main__":
    engine = [f"exact/engine/{path.name}" for path in sorted(ROOT.glob("exact/engine/[a-s]*.py"))]
    for file in sys.argv[1:] or [TABLEAU, *engine]:
        source = (ROOT / file).read_text("utf-8")
        assert not caught((file, "", source)), "The tests fail with nothing changed."
        mutants = tableau_mutants if file == TABLEAU else arithmetic_mutants
        jobs = [(file, *mutant) for mutant in mutants(source)]
        with ProcessPoolExecutor() as pool:
            missed = [
                job[1] for job, hit in zip(jobs, pool.map(caught, jobs), strict=True) if not hit
            ]
        print(
            f"{file}: {len(jobs) - len(missed)} of {len(jobs)} caught",
            *missed,
            sep="\n  ",
            flush=True,
        )
