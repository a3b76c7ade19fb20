"""The `linkbot` command. Each module here is one subcommand, and exports it as `command`.

A subcommand imports its work inside its function, so that `--help` stays quick.
"""

import importlib
import pkgutil
from typing import Any

import click

from linkbot.values.errors import LinkbotError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LinkbotError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly on these
        except OSError as error:
            cause = f"Cannot use {error.filename}: {error.strerror}." if error.filename else str(error)
            raise click.ClickException(cause) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="linkbot")
def main() -> None:
    """Teach a NAO or an iCub to follow spoken instructions."""
