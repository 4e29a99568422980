"""Finding the commands, and grouping them by job for `--help`."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from importlib import import_module
from typing import Any

import click

from exact.cli import commands

_SUFFIX = "_command"


class Job(Enum):
    """The headings of `exact --help`, in order."""

    ODDS = "Odds of a coup"
    PRICE = "Price a bet"
    RISK = "Weigh the risk"
    FILES = "Read your files"
    CHECK = "Check a published table"
    PROTECT = "Protect a game"
    BUILD = "Build on it"


class Command(click.Command):
    """A command that knows where it stands in `exact --help`."""

    def __init__(self, *, job: Job, place: int, **settings: Any) -> None:
        super().__init__(**settings)
        self.job = job
        self.place = place


def command(
    job: Job, *, place: int, examples: Sequence[str]
) -> Callable[[Callable[..., Any]], Command]:
    """Make a function the command of its name. Within a job, lower places are listed first."""
    lines = [f"  exact {example}" for example in examples]
    epilog = "\n".join(["\b", "Examples:", *lines])  # click does not wrap what follows \b
    return click.command(cls=Command, job=job, place=place, epilog=epilog)


class CommandFiles(Mapping[str, Command]):
    """The commands by name. A command's file is loaded only when that command is asked for."""

    def __init__(self) -> None:
        modules = [module.name for module in pkgutil.iter_modules(commands.__path__)]
        self._names = [name.removesuffix(_SUFFIX) for name in modules if name.endswith(_SUFFIX)]

    def __getitem__(self, name: str) -> Command:
        if name not in self._names:
            raise KeyError(name)
        module = import_module(f"{commands.__name__}.{name}{_SUFFIX}")
        found: Command = getattr(module, name)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def by_job() -> dict[Job, list[Command]]:
    """Every command, in the order of `exact --help`. A job with no command is left out."""
    in_order = sorted(CommandFiles().values(), key=lambda each: each.place)
    grouped = {job: [each for each in in_order if each.job is job] for job in Job}
    return {job: group for job, group in grouped.items() if group}
