"""The command line's flags, made from the options that `jobs/options.py` declares."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from qbiq_dagster.jobs.options import CRITERIA, Option, declared

Command = Callable[..., None]


class _Path(click.Path):
    """A shell leaves the ~ in --out=~/plans, and in anything quoted."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)


FILE = _Path(exists=True, dir_okay=False, path_type=Path)
PATH = _Path(path_type=Path)
out_folder = click.option("--out", type=PATH, default="out", metavar="DIR", help="The folder for the results.")


def takes(group: type, only: Collection[str] = (), **defaults: Any) -> Callable[[Command], Command]:
    """Gives a command a flag for each option of a group, or `only` for some, with any other `defaults`.

    The command gets them checked, as the keywords that the API takes. Those without a value are left out.
    """
    options = {
        name: replace(option, default=defaults[name], variable=None) if name in defaults else option
        for name, option in declared(group).items()
        if name in (only or [name])
    }

    def decorate(command: Command) -> Command:
        @wraps(command)
        def call(**given: Any) -> None:
            taken = _take(options, given)
            command(**given, **taken)

        flagged: Command = call
        for flag in reversed(_flags(options)):
            flagged = flag(flagged)
        return flagged

    return decorate


def _flags(options: Mapping[str, Option], prefix: str = "") -> list[Callable[[Command], Command]]:
    return [
        flag
        for name, option in options.items()
        for flag in (_flags(option.members, f"{name}_") if option.members else [_flag(name, prefix + name, option)])
    ]


def _take(options: Mapping[str, Option], given: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    taken = {}
    for name, option in options.items():
        value = _take(option.members, given, f"{name}_") if option.members else given.pop(prefix + name)
        if value is not None and value is not False and value not in ((), {}):
            option.check(name, value)
            taken[name] = value
    return taken


def _flag(name: str, key: str, option: Option) -> Callable[[Command], Command]:
    spellings = (option.flag or "--" + name.replace("_", "-")).split()
    flag = partial(click.option, *spellings, key, help=option.help, metavar=option.shape, envvar=option.variable)
    if "/" in spellings[0]:  # a switch between two choices, as in --imperial/--metric
        on, off = (each.removeprefix("--") for each in spellings[0].split("/"))
        usual = None if option.default is None else option.default == on
        return flag(default=usual, callback=lambda _context, _flag, is_on: {True: on, False: off}.get(is_on))
    if option.kind is bool:
        return flag(is_flag=True)
    if option.kind is list:
        return flag(multiple=True, help=f"{option.help} May be repeated.")
    if option.kind is dict:
        return flag(multiple=True, callback=_weights, help=f"{option.help} One of {', '.join(CRITERIA)}.")
    if option.choices:
        return flag(type=click.Choice(option.typed_choices), default=option.default)
    return flag(type=FILE if option.kind is os.PathLike else option.kind, default=option.default)


def _weights(_context: click.Context, _flag: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    weights = {}
    for pair in filter(None, ",".join(given).split(",")):
        name, _, value = pair.partition("=")
        weights[click.Choice(list(CRITERIA))(name.strip().replace("-", "_"))] = click.FLOAT(value)
    return weights
