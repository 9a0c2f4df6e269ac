"""The settings file: TOML whose keys are the options of `semsync watch`, which the command line overrides."""

import math
import re
import tomllib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ..errors import SemsyncError
from ..text import printable, unknown

PLUGINS = "semsync.plugins"  # where the context keeps the [plugins.*] tables
MAX_BYTES = 1 << 20
_BACKSLASHES = "Put a path with backslashes in 'single quotes'"


def use(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path is None:
        return
    path = path.expanduser().absolute()
    try:
        table = _read(path)
        context.meta[PLUGINS] = plugins = table.pop("plugins", {})
        if not isinstance(plugins, dict) or not all(isinstance(own, dict) for own in plugins.values()):
            raise ValueError("each plugin's options go in a table of their own, [plugins.NAME]")
        known, context.default_map = keys(), {}
        for key, value in table.items():
            if (parameter := known.get(key.lower().replace("-", "_"))) is None:
                raise ValueError(unknown("key", printable(key), [*known, "plugins"]))
            if parameter.name in context.default_map:
                raise ValueError(f"{key} is set twice, in two spellings")
            context.default_map[parameter.name or key] = _checked(key, value, parameter, path.parent)
    except OSError as error:
        raise SemsyncError(f"Cannot read the settings file {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SemsyncError(f"The settings file {path} is not UTF-8 text. Save it as that.") from error
    except ValueError as error:
        raise SemsyncError(f"In {path}: {str(error).rstrip('.')}{'' if str(error).endswith('?') else '.'}") from error


def keys() -> dict[str, click.Parameter]:
    from .watch import watch

    # A dry run that was left on in a file would silently keep `undo` from doing anything.
    named = {parameter.opts[0].removeprefix("--").replace("-", "_"): parameter for parameter in watch.params}
    return {key: parameter for key, parameter in named.items() if key not in ("config", "dry_run")}


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB for a settings file")
    text = path.read_text(encoding="utf-8-sig")
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise ValueError("its brackets are nested too deeply") from error
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{error}. {_advice(str(error), text)}".strip()) from error


def _advice(message: str, text: str) -> str:
    """What the parser's words leave out. The line itself is not shown, as it may hold a plugin's secret."""
    if "\\" in message or "hex" in message:
        return _BACKSLASHES
    place = re.search(r"line (\d+), column (\d+)", message)
    rest = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :] if place else ""
    if not rest[:1].isascii() and not rest[0].isalnum():
        return f"There is a {unicodedata.name(rest[0], 'strange character').lower()}: type plain spaces and quotes"
    return "Text goes in quotes, and true and false in lower case" if "Invalid value" in message else ""


def _checked(key: str, value: Any, parameter: click.Parameter, home: Path) -> Any:
    if parameter.nargs == -1:
        return [_one(key, item, parameter, home) for item in (value if isinstance(value, list) else [value])]
    return _one(key, value, parameter, home)


def _one(key: str, value: Any, parameter: click.Parameter, home: Path) -> Any:
    expected: dict[str, tuple[tuple[type, ...], str]] = {
        "boolean": ((bool,), "true or false"),
        "float": ((int, float), "a number"),
        "integer": ((int,), "a whole number"),
    }
    kinds, wanted = expected.get(parameter.type.name, ((str,), "text in quotes"))
    if isinstance(value, str) and str not in kinds:  # a number or a switch in quotes
        with suppress(ValueError, RecursionError):
            if type(bare := tomllib.loads(f"value = {value.lower()}")["value"]) in kinds:
                value = bare
    if type(value) not in kinds or (isinstance(value, float) and math.isnan(value)):
        raise ValueError(f"{key} must be {wanted}, not {value!r}")
    if isinstance(parameter.type, click.Choice):
        if (choice := value.strip().lower()) not in parameter.type.choices:
            raise ValueError(f'{key} must be one of {", ".join(parameter.type.choices)}, not "{printable(value)}"')
        return choice
    if not isinstance(parameter.type, click.Path):
        return value
    if not value.strip() or any(c < " " for c in value):
        raise ValueError(f"{key} must be a path, not {value!r}. {_BACKSLASHES if value.strip() else ''}".strip())
    try:
        return home / Path(value).expanduser()
    except RuntimeError as error:
        raise ValueError(f'{key} is "{value}", but there is no such user\'s home folder') from error
