"""Exact baccarat odds for any shoe and any bet.

>>> import exact
>>> exact.odds(exact.Shoe.parse("TTT444")).tie
Fraction(1, 5)
"""

import lazy_loader as _lazy_loader

from exact.common.version import VERSION as __version__  # noqa: F401

# The public names stand in __init__.pyi. Each is loaded when first used, so that a command pays
# only for what it runs.
__getattr__, _, __all__ = _lazy_loader.attach_stub(__name__, __file__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
