"""The command line. Each command is a thin call of a public function."""

import gc
import io
import os
import signal
import sys

import click

from exact.cli.jobs import CommandFiles, by_job
from exact.cli.output import BAD_INPUT, CLOSED_PIPE, INTERRUPTED, plain_warnings
from exact.common.arguments import command_line
from exact.common.errors import InputError, MissingExtraError, suggest
from exact.common.version import VERSION


class _ByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in by_job().items():
            with formatter.section(job.value):
                formatter.write_dl([(f"{c.name:9}", c.get_short_help_str(66)) for c in commands])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and not args[0].startswith("-"):
            ctx.fail(f"There is no command {args[0]!r}. {suggest(args[0], self.commands)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with command_line(), plain_warnings():
                return super().invoke(ctx)
        except (InputError, MissingExtraError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except OSError as error:
            # Python would complain again when it flushes the stream on the way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                ctx.exit(CLOSED_PIPE)
            click.echo(f"Error: {error}. Check the disk and the path.", err=True)
            ctx.exit(BAD_INPUT)


@click.group(
    cls=_ByJob,
    commands=CommandFiles(),
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Start with 'exact odds'. Each command's --help has examples.",
)
@click.version_option(VERSION, message="exact %(version)s")
def cli() -> None:
    """Exact baccarat odds for any shoe and any bet."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would otherwise write a pipe in a code page that lacks most of Unicode.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are removed
    gc.set_threshold(50_000)  # rows of a file make many small objects, and no cycles
    try:
        cli(prog_name="exact")
    except SystemExit as stop:
        if stop.code == INTERRUPTED:  # drafts are gone by now; Python would wait for busy threads
            os._exit(INTERRUPTED)
        raise
