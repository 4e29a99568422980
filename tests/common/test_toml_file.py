"""Reading TOML, and finding a file by name."""

import pytest

from exact import InputError
from exact.common.toml_file import named_file, parse_toml


@pytest.mark.parametrize("text", ["a = 1\na = 2", "[a]\n[a]", "1 = 1\n1.5 = 2"])
def test_a_name_defined_twice_gets_its_line_and_fix(text):
    with pytest.raises(InputError, match=r"line 2.*defined twice"):
        parse_toml(text, "file")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = 1\nb =\xa01", "line 2.*no-break space"),
        ("a = “b”", "left double quotation mark"),
        ("```toml\na = 1\n```", "line 1.*'`'"),
        ("a = [1,\n", "Check the brackets"),
        ("a =", "Check the brackets"),
    ],
)
def test_a_character_that_came_with_copying_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_toml(text, "file")


def test_a_key_is_placed_in_its_own_table_of_a_list():
    top = parse_toml("[[part]]\n[part.printed]\nx = 1\n[[part]]\n[part.printed]\n'x' = 2", "file")
    printed = [part.section("printed") for part in top.sections("part")]
    assert [section.place("x") for section in printed] == ["file, line 3", "file, line 6"]
    assert (printed[1].place("missing"), top.place("missing")) == ("file, line 5", "file")


def test_a_name_is_the_packages_before_it_is_a_users_file(tmp_path, monkeypatch):
    folder = tmp_path / "package"
    folder.mkdir()
    for path in (folder / "lucky-6.toml", tmp_path / "lucky-6", tmp_path / "mine"):
        path.touch()
    monkeypatch.chdir(tmp_path)

    def find(name):
        return named_file(name, folder, "a bet", "")

    assert find("Lucky 6") == find("lucky-6") == folder / "lucky-6.toml"
    assert find("mine") is find("./lucky-6") is find("missing.toml") is None
    for unknown in ("lucky-7", "x" * 5000, "\0"):
        with pytest.raises(InputError, match=r"neither a bet nor a file.*lucky-6"):
            find(unknown)
