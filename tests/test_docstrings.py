"""What `help()` tells a user is complete, and every type that reaches a user can be imported.

The examples in docstrings are run as doctests.
"""

import dataclasses
import doctest
import inspect
import re
from collections.abc import Mapping

import pytest

import exact
from tests import surface

EXPORTED = {name: getattr(exact, name) for name in exact.__all__}
FUNCTIONS = {name: each for name, each in EXPORTED.items() if inspect.isfunction(each)}
CLASSES = {name: each for name, each in EXPORTED.items() if inspect.isclass(each)}

# Users make these themselves, so their own docstrings explain their parameters.
BUILT_BY_USERS = ["Bet", "Line", "Shoe", "Tableau"]
LONGEST_ANNOTATION = 60


def is_ours(value):
    return getattr(value, "__module__", "").startswith("exact.")


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [each for each in found if each.name != "self" and not each.name.startswith("_")]


def methods_with_parameters():
    """Each once, under the name of the class that defines it."""
    found = {}
    for kind in CLASSES.values():
        for name, method in inspect.getmembers(kind, inspect.isroutine):
            is_called = callable(method) and not name.startswith("_")  # a cached_property is not
            if is_called and is_ours(method) and parameters(method):
                found[method.__qualname__] = method
    return found


CALLED = FUNCTIONS | methods_with_parameters() | {name: CLASSES[name] for name in BUILT_BY_USERS}


def sections(function):
    """The text under each numpydoc heading."""
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(function) or "", flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def explained(section):
    """The names that head an indented explanation, as in "a, b : int"."""
    headings = re.findall(r"^([*\w][*\w, ]*?)(?: :.*)?\n +\S", section, flags=re.M)
    return {name.strip(" *") for heading in headings for name in heading.split(",")}


def test_how_a_section_is_read():
    section = "a, b : int\n    Both.\nc : str\n*d\n    More.\n"
    assert explained(section) == {"a", "b", "d"}


@pytest.mark.parametrize("name", CALLED)
def test_parameters_return_and_example(name):
    function = CALLED[name]
    found = sections(function)
    assert explained(found.get("Parameters", "")) == {each.name for each in parameters(function)}
    assert inspect.isclass(function) or found.get("Returns", "").strip()
    examples = doctest.DocTestParser().get_examples(found.get("Examples", ""))
    assert any(example.want and doctest.SKIP not in example.options for example in examples)


@pytest.mark.parametrize("name", CALLED)
def test_a_signature_is_short(name):
    """`from __future__ import annotations` keeps the names of aliases, and drops module paths."""
    assert not re.search(r"\b(exact|typing|collections)\.", str(inspect.signature(CALLED[name])))
    for each in parameters(CALLED[name]):
        assert len(inspect.formatannotation(each.annotation)) <= LONGEST_ANNOTATION, each.name


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_says_what_it_is(name):
    text = CLASSES[name].__doc__
    assert text and not text.startswith(f"{name}(")  # which is what a dataclass makes up


def held_by(value):
    """What a user can get at from a value, in one step."""
    if isinstance(value, Mapping):
        return [*value, *value.values()]
    if not is_ours(type(value)):
        return list(value) if isinstance(value, list | tuple | set | frozenset) else []
    attributes = [getattr(value, name) for name in dir(value) if not name.startswith("_")]
    if hasattr(value, "__iter__") and not dataclasses.is_dataclass(value):
        attributes += value
    return attributes


def types_within(result):
    waiting = [result]
    seen = set()
    while waiting:
        value = waiting.pop()
        if type(value) not in seen:
            waiting += held_by(value)
        if is_ours(type(value)):
            seen.add(type(value))
    return seen


def test_types_that_reach_users_are_exported():
    results = [each for group in surface.results() for each in group]
    seen = set().union(*map(types_within, results))
    assert exact.Price in seen
    missing = seen - set(CLASSES.values())
    assert sorted(f"{kind.__module__}.{kind.__name__}" for kind in missing) == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_a_function_returns_is_exported(name):
    function = inspect.unwrap(FUNCTIONS[name])
    returned = inspect.formatannotation(inspect.signature(function).return_annotation)
    for word in re.findall(r"\w+", returned):
        kind = function.__globals__.get(word)
        assert not (inspect.isclass(kind) and is_ours(kind)) or kind in CLASSES.values()
