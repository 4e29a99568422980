"""Fonts for the characters that matplotlib's own font lacks, such as those of a Chinese name."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from exact.common.errors import InputWarning, quote

_PLACEHOLDER_FONTS = ("Last Resort", ".LastResort")  # these have a box for every character
_UNREADABLE_FONT = (OSError, RuntimeError)


def _drawable(characters: set[str], font_file: str) -> set[str]:
    with suppress(*_UNREADABLE_FONT):
        font = font_manager.get_font(font_file)
        return {each for each in characters if font.get_char_index(ord(each))}
    return set()


def _plain_first(font: font_manager.FontEntry) -> tuple[bool, bool, str]:
    regular = font.weight in (400, "normal")
    sans_serif = "Sans" in font.name and "Mono" not in font.name
    return not regular, not sans_serif, font.name


def _installed_fonts() -> Iterator[font_manager.FontEntry]:
    """The fonts that matplotlib knows, plainest first; then those installed since it looked."""
    manager = font_manager.fontManager
    known = list(manager.ttflist)
    yield from sorted(known, key=_plain_first)
    for file in set(font_manager.findSystemFonts()) - {font.fname for font in known}:
        with suppress(*_UNREADABLE_FONT):
            manager.addfont(file)
    yield from sorted(manager.ttflist[len(known) :], key=_plain_first)


def _families_for(characters: set[str]) -> list[str]:
    """Font families that have these characters between them. Warns of any that none has."""
    missing = set(characters)
    families = []
    for font in _installed_fonts():
        if font.name.startswith(_PLACEHOLDER_FONTS) or font.style != "normal":
            continue
        found = _drawable(missing, font.fname)
        if found:
            families.append(font.name)
            missing -= found
        if not missing:
            return families
    boxed = quote("".join(sorted(missing)))
    advice = f"No font here has {boxed}, so the picture shows boxes. Install one, such as Noto."
    warnings.warn(advice, InputWarning, stacklevel=1)
    return families


def add_fallback_fonts(figure: Figure) -> None:
    """Let each text of a figure fall back on installed fonts, if the usual one will not do."""
    texts = figure.findobj(Text)
    characters = {each for text in texts for each in text.get_text() if not each.isascii()}
    usual_font = font_manager.findfont(font_manager.FontProperties())
    missing = characters - _drawable(characters, usual_font)
    if not missing:
        return
    families = _families_for(missing)
    for text in texts:
        text.set_fontfamily([*text.get_fontfamily(), *families])
