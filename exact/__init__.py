"""Exact baccarat odds for any shoe and any bet.

>>> import exact
>>> exact.odds(exact.Shoe.parse("TTT444")).tie
Fraction(1, 5)
"""

import functools as _functools

from exact.common.version import VERSION as __version__  # noqa: F401


@_functools.cache
def _public_names() -> tuple:
    """The names in __init__.pyi, and a function that loads one.

    Each is loaded when first used, so that a command pays only for what it runs. Even reading the
    list waits, because the command line cannot catch Ctrl-C until this module is imported.
    """
    import lazy_loader

    load, _, names = lazy_loader.attach_stub(__name__, __file__)
    return names, load


def __getattr__(name: str) -> object:
    names, load = _public_names()
    value = names if name == "__all__" else load(name)
    globals()[name] = value  # so that it is looked up only once
    return value


def __dir__() -> list[str]:
    names, _ = _public_names()
    return [*names, "__version__"]
