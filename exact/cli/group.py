"""The command `exact`: its help, and how errors become messages and exit statuses."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from exact.cli import process
from exact.cli.jobs import CommandFiles, by_job
from exact.cli.messages import plain_warnings, say
from exact.common.arguments import command_line
from exact.common.errors import InputError, MissingExtraError, suggest
from exact.common.version import VERSION
from exact.display.safe_text import without_escapes

_SUMMARY_LETTERS = 66


@contextmanager
def _exit_statuses() -> Iterator[None]:
    """Give each error its status. click would give several of them 1, which means "problems"."""
    try:
        yield
    except (InputError, MissingExtraError) as error:
        say(f"Error: {error}")
        raise click.exceptions.Exit(process.BAD_INPUT) from None
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        raise click.UsageError(without_escapes(error.format_message()), error.ctx) from None
    except KeyboardInterrupt:
        raise click.exceptions.Exit(process.INTERRUPTED) from None
    except EOFError as error:
        raise RuntimeError(f"Data ended early: {error}") from error
    except OSError as error:
        process.abandon(sys.stdout)
        process.abandon(sys.stderr)
        if process.is_closed_pipe(error):
            raise click.exceptions.Exit(process.CLOSED_PIPE) from None
        say(f"Error: {error}. Check the disk and the path.")
        raise click.exceptions.Exit(process.BAD_INPUT) from None


class _ByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in by_job().items():
            rows = [(f"{x.name:9}", x.get_short_help_str(_SUMMARY_LETTERS)) for x in commands]
            with formatter.section(job.value):
                formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in self.commands and not name.startswith("-"):
            ctx.fail(f"There is no command {name!r}. {suggest(name, self.commands)}")
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_statuses():  # --help and --version write from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _exit_statuses(), command_line(), plain_warnings():
            return super().invoke(ctx)


@click.group(
    cls=_ByJob,
    commands=CommandFiles(),
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Start with 'exact odds'. Each command's --help has examples.",
)
@click.version_option(VERSION, message="exact %(version)s")
def cli() -> None:
    """Exact baccarat odds for any shoe and any bet."""
