"""The `simgrade` command. Each module in `commands/` is one subcommand."""

import importlib
import pkgutil

import click

from assessments.cli import commands


class BadInput(click.ClickException):
    """Ends a command with exit status 2 and a message in place of a traceback."""

    exit_code = 2


class _Commands(click.Group):
    """Imports only the command asked for, so that those that work on files never load Django."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if module := self._modules().get(cmd_name):
            command: click.Command = importlib.import_module(module).command
            return command
        return None

    def _modules(self) -> dict[str, str]:
        names = (module.name for module in pkgutil.iter_modules(commands.__path__))
        return {name.rstrip("_").replace("_", "-"): f"{commands.__name__}.{name}" for name in names}


@click.group(cls=_Commands)
@click.version_option(package_name="simgrade")
def main() -> None:
    """Quizzes whose keys are computed by simulation."""
