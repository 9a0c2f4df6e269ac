"""Loading plugins: the built-in ones, installed ones, and the files in a hooks folder."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

import pluggy

from .. import hookspecs
from ..catalog.notices import Problem
from ..errors import SemsyncError
from ..pipeline.settings import HOSTS, Outputs
from ..records import State
from ..text import unknown
from . import albums, sidecars

BUILT_IN = (albums.NAME, sidecars.NAME)


class Plugins:
    def __init__(self, outputs: Outputs, watched: Sequence[Path]) -> None:
        """`watched` are all the folders that uploads arrive in. No code is loaded from them."""
        self.outputs = outputs
        self._manager = pluggy.PluginManager("semsync")
        self._manager.add_hookspecs(hookspecs)
        self._waiting: dict[str, tuple[Path, Callable[[], object]]] = {}
        if outputs.albums:
            if inside := next((folder for folder in watched if folder.is_relative_to(outputs.albums)), None):
                raise SemsyncError(
                    f"The albums folder must not be or hold {inside}, where the originals are. "
                    f'If that became an event by mistake: semsync forget "{inside}"'
                )
            self._manager.register(albums.Albums(outputs.albums, outputs.copies), albums.NAME)
        if outputs.sidecars:
            self._manager.register(sidecars.Sidecars(), sidecars.NAME)
        for point in entry_points(group="semsync"):
            if point.name in (*BUILT_IN, *HOSTS):
                raise SemsyncError(f'An installed plugin, {point.value}, has the built-in name "{point.name}".')
            home = Path(str(point.dist.locate_file("")) if point.dist else sys.prefix).resolve()
            # An upload folder gets onto Python's path if `python -m` is run there; an installation may lie below one.
            if home.is_relative_to(Path(sys.prefix).resolve()) or not _within(home, watched):
                self._waiting[point.name] = home, point.load
        for path in _hook_files(outputs.hooks, watched) if outputs.hooks else []:
            if path.stem in (*self._waiting, *BUILT_IN, *HOSTS):
                raise SemsyncError(f'There is a plugin named "{path.stem}" already: rename {path}.')
            self._waiting[path.stem] = path, partial(_run, path)
        for name in outputs.plugins.keys() - self._waiting.keys():
            raise SemsyncError(f"In the settings: {unknown('plugin', name, self._waiting)}")
        self.load(strict=True)

    def load(self, strict: bool = False) -> list[Problem]:
        """Load those that are not loaded yet, and say why any could not be."""
        problems = []
        for name, (path, load) in list(self._waiting.items()):
            if self.outputs.dry_run:  # nobody can tell what other people's code would write
                continue
            try:
                plugin = load()
                self._manager.register(plugin, name)
                self._manager.check_pending()
            except (Exception, SystemExit) as error:
                self._unregister(name)
                problems.append((State.RETRYING, path, f"the plugin {name} cannot be loaded: {described(error)}"))
                continue
            del self._waiting[name]
            known = getattr(plugin, "OPTIONS", None)
            for key in self.outputs.plugins.get(name, {}) if strict and known is not None else []:
                if key not in (known or ()):
                    raise SemsyncError(f"In the settings, under [plugins.{name}]: {unknown('key', key, known or ())}")
        return problems

    def implementing(self, hook: str) -> list[pluggy.HookImpl]:
        """In the order of calling."""
        return list(reversed(getattr(self._manager.hook, hook).get_hookimpls()))

    def _unregister(self, name: str) -> None:
        if self._manager.has_plugin(name):
            self._manager.unregister(name=name)


def described(error: BaseException) -> str:
    return str(error) if isinstance(error, SemsyncError) else f"{type(error).__name__}: {error}"


def _within(path: Path, folders: Sequence[Path]) -> Path | None:
    return next((folder for folder in folders if path.resolve().is_relative_to(folder)), None)


def _hook_files(folder: Path, watched: Sequence[Path]) -> list[Path]:
    if not folder.is_dir():
        raise SemsyncError(f"There is no hooks folder {folder}.")
    found = sorted(path for path in folder.glob("*.py") if not path.name.startswith((".", "_")))
    for path in [folder, *found]:
        if uploads := _within(path, watched):
            raise SemsyncError(f"{path} lies in {uploads}, where anyone who uploads could plant code. Move the hooks.")
    return found


def _run(path: Path) -> ModuleType:
    module = sys.modules[f"semsync_hook_{path.stem}"] = ModuleType(f"semsync_hook_{path.stem}")
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
