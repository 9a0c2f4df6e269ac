"""The settings file: TOML whose keys are the options of `semsync watch`, which the command line overrides."""

import tomllib
from pathlib import Path
from typing import Any

import click

from ..errors import SemsyncError
from ..text import unknown

PLUGINS = "semsync.plugins"  # where the context keeps the [plugins.*] tables
MAX_BYTES = 1 << 20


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
            if (parameter := known.get(key.replace("-", "_"))) is None:
                raise ValueError(unknown("key", key, [*known, "plugins"]))
            context.default_map[parameter.name or key] = _checked(key, value, parameter, path.parent)
    except OSError as error:
        raise SemsyncError(f"Cannot read the settings file {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SemsyncError(f"The settings file {path} is not UTF-8 text. Save it as that.") from error
    except ValueError as error:
        hint = " Put a path with backslashes in 'single quotes'." if "\\" in str(error) or "hex" in str(error) else ""
        raise SemsyncError(
            f"In {path}: {str(error).rstrip('.')}{'' if str(error).endswith('?') else '.'}{hint}"
        ) from error


def keys() -> dict[str, click.Parameter]:
    from .watch import watch

    # A dry run that was left on in a file would silently keep `undo` from doing anything.
    named = {parameter.opts[0].removeprefix("--").replace("-", "_"): parameter for parameter in watch.params}
    return {key: parameter for key, parameter in named.items() if key not in ("config", "dry_run")}


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB for a settings file")
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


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
    if type(value) not in kinds:
        raise ValueError(f"{key} must be {wanted}, not {value!r}")
    if isinstance(parameter.type, click.Choice) and value not in parameter.type.choices:
        raise ValueError(f'{key} must be one of {", ".join(parameter.type.choices)}, not "{value}"')
    if not isinstance(parameter.type, click.Path):
        return value
    if not value.strip() or any(c < " " for c in value):
        raise ValueError(f"{key} must be a path, not {value!r}")
    return home / Path(value).expanduser()
