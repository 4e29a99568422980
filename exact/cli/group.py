"""The command `exact`: its help, and how errors become messages and exit statuses."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click

from exact.cli import process
from exact.cli.output import say, shown_messages
from exact.common.errors import InputError, MissingExtraError, suggest, worded_for
from exact.common.version import VERSION
from exact.display.cells import without_escapes

_SUMMARY_LETTERS = 66

# As `exact --help` lists them: each command under its job, with its file in commands/.
_JOBS = {
    "Odds of a coup": {"odds": "odds", "deal": "odds", "tableau": "odds", "chemin": "design"},
    "Price a bet": {
        "bets": "odds",
        "sheet": "design",
        "pays": "design",
        "layout": "design",
        "grid": "odds",
        "formula": "odds",
    },
    "Weigh the risk": {"risk": "design"},
    "Read your files": {"batch": "shoe_files", "track": "logs"},
    "Check a published table": {"tables": "tables"},
    "Protect a game": dict.fromkeys(["protect", "count", "simulate", "foresight"], "counting"),
    "Build on it": {"vectors": "shoe_files", "page": "page"},
}
_FILES = {name: file for commands in _JOBS.values() for name, file in commands.items()}


def _command(name: str) -> click.Command:
    """A command's file is loaded only when the command is asked for."""
    found: click.Command = getattr(import_module(f"exact.cli.commands.{_FILES[name]}"), name)
    return found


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
        examples = error.ctx.command.epilog if error.ctx else None
        message = "\n".join([error.format_message(), (examples or "").removeprefix("\b")])
        raise click.UsageError(without_escapes(message).strip(), error.ctx) from None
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
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_FILES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _FILES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in _JOBS.items():
            rows = [(f"{x:9}", _command(x).get_short_help_str(_SUMMARY_LETTERS)) for x in names]
            with formatter.section(job):
                formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in _FILES and not name.startswith("-"):
            ctx.fail(f"There is no command {name!r}. {suggest(name, _FILES)}")
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_statuses():  # --help and --version write from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _exit_statuses(), worded_for("command"), shown_messages():
            return super().invoke(ctx)


@click.group(
    cls=_ByJob,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Start with 'exact odds'. Each command's --help has examples.",
)
@click.version_option(VERSION, message="exact %(version)s")
def cli() -> None:
    """Exact baccarat odds for any shoe and any bet."""
