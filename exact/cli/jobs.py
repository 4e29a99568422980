"""Finding the commands, and grouping them by job for `--help`."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from importlib import import_module
from typing import Any

import click

from exact.cli import commands
from exact.common.errors import quote

_SUFFIX = "_command"

# The arguments that hold bets: what each takes, and an example.
_BET_ARGUMENTS = {
    "bet": ("one bet", "tie"),
    "bets": ("its bets", "tie dragon-7"),
    "stakes": ("its bets and their stakes", "banker=100 tie=10"),
}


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
    """A command that knows where it stands in `exact --help`, and how it takes its bets."""

    allow_extra_args = True  # so that `parse_args` can refuse them with advice

    def __init__(self, *, job: Job, place: int, **settings: Any) -> None:
        super().__init__(**settings)
        self.job = job
        self.place = place

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            extra = super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if error.option_name in ("--bet", "--bets") and (advice := self._bet_advice()):
                ctx.fail(f"There is no option {error.option_name} here. {advice}")
            raise
        except click.MissingParameter as error:
            if error.param and error.param.name in _BET_ARGUMENTS:
                ctx.fail(f"No bet is given. {self._bet_advice()}")
            raise
        if extra and not ctx.resilient_parsing:
            cause = f"Got an unexpected extra argument, {quote(extra[0])}."
            sentences = [cause, self._bet_advice(), "Put a value that has spaces in quotes."]
            ctx.fail(" ".join(filter(None, sentences)))
        return extra

    def _bet_advice(self) -> str:
        """Empty for a command that takes no bet."""
        command = f"exact {self.name}"
        for parameter in self.params:
            if "--bet" in parameter.opts:
                return f"'{command}' takes each bet after --bet, as in: --bet banker --bet tie."
            if parameter.name in _BET_ARGUMENTS:
                what, example = _BET_ARGUMENTS[parameter.name]
                return f"'{command}' takes {what} with no flag, as in: {command} {example}."
        return ""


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
