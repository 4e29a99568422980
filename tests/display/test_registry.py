"""Every result has one view, in the file that its module's name leads to."""

import pkgutil
from importlib import import_module

import pytest

import exact
from exact.common.shown import Shown
from exact.display.registry import all_views, view, view_module


def is_only_a_base(kind):
    return kind.__subclasses__() and kind.__name__ not in exact.__all__


def result_classes():
    for module in pkgutil.walk_packages(exact.__path__, "exact."):
        import_module(module.name)
    found, waiting = [], [Shown]
    while waiting:
        derived = waiting.pop().__subclasses__()
        found += derived
        waiting += derived
    ours = [kind for kind in found if kind.__module__.startswith("exact.")]
    return [kind for kind in ours if not is_only_a_base(kind)]


def test_every_result_has_a_view():
    results = result_classes()
    assert exact.Odds in results and exact.Track in results
    assert [kind for kind in results if kind not in all_views()] == []


def test_a_view_is_found_without_loading_the_others():
    for kind, found in all_views().items():
        assert found.report.__module__ == view_module(kind)


def test_a_result_with_no_view_says_where_one_goes():
    class Forgotten(Shown):
        pass

    with pytest.raises(NotImplementedError, match=r"@view\(Forgotten\) in .*test_registry_view"):
        str(Forgotten())


def test_a_second_view_is_refused():
    all_views()
    with pytest.raises(TypeError, match=r"Odds has a view in .*odds_view"):
        view(exact.Odds)(lambda result: None)


def test_what_is_not_a_result_is_refused():
    with pytest.raises(exact.InputError, match="not a result"):
        exact.render(exact.Shoe.decks(1))
    with pytest.raises(exact.InputError, match=r"Cannot plot Odds.*Track"):
        exact.plot(exact.odds())
