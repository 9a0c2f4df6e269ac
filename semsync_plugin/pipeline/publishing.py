"""Telling the plugins. Each hook is called until it has succeeded for the present state, so a crash loses no call."""

import hashlib
import sqlite3
from collections.abc import Callable

import pluggy
from sqlite_utils import Database

from ..catalog import notices, publishing, summaries
from ..catalog.events import Event
from ..hosts.plugins import BUILT_IN, Plugins, described
from ..hosts.writer import Writer
from ..records import Change, Publication, State
from ..subevents import naming
from .settings import Progress
from .sources import Source

HOOKS = ("files_ingested", "clocks_changed", "subevents_changed", "publish")


def publish(
    db: Database, event: Event, source: Source, plugins: Plugins, progress: Progress
) -> tuple[list[Change], list[notices.Problem]]:
    problems = plugins.load()
    # The built-in plugins go first, so that a hook which starts a manager's scan finds their files. They run every
    # time, to repair what was deleted.
    calls = sorted(
        ((hook, impl) for hook in HOOKS for impl in plugins.implementing(hook)),
        key=lambda call: call[1].plugin_name not in BUILT_IN,
    )
    changes: list[Change] = []
    clocks = _settle(db, event) if calls or source.host else []
    if source.host:
        writer = Writer(db, event.path, source.host, plugins.outputs.dry_run)
        source.publish(publishing.publication(db, event), writer, progress)
        changes += writer.changes
        problems += writer.problems
    told, view = publishing.delivered(db, event), None
    for hook, impl in calls:
        name, view = impl.plugin_name, view or publishing.publication(db, event)
        before = told.get((name, hook), "")
        state = "" if name in BUILT_IN else _STATES[hook](view, clocks, before)
        if state == before and name not in BUILT_IN:
            continue
        writer = Writer(db, event.path, name, plugins.outputs.dry_run)
        photos = [photo for photo in view.photos if photo.id > int(before or 0)] if hook == "files_ingested" else []
        try:
            _call(impl, event=view, photos=photos, writer=writer, options=plugins.outputs.plugins.get(name, {}))
        except (Exception, SystemExit) as error:
            if name in BUILT_IN and isinstance(error, sqlite3.Error):
                raise
            cause = f"the hook {hook} of {name} failed: {described(error)}"
            writer.problems.append((State.FAILED if name in BUILT_IN else State.RETRYING, event.path, cause))
        if state != before and not writer.problems:
            publishing.deliver(db, event, name, hook, state)
        changes += writer.changes
        problems += writer.problems
        view = None  # the hook may have changed what the next one is to see
    notices.replace(db, event.path, "publishing", problems)
    return changes, problems


def _settle(db: Database, event: Event) -> list[tuple]:
    before = publishing.names(db, event)
    if (named := naming.albums(summaries.subevents(db, event), event.anchored, before)) != before:
        publishing.set_names(db, named)
    return publishing.hold_offsets(db, event)


def _call(impl: pluggy.HookImpl, **arguments: object) -> None:
    """Each on its own: pluggy's caller would stop at the first that raises."""
    impl.function(*(arguments[name] for name in impl.argnames))


def _digest(*state: object) -> str:
    return hashlib.sha256(repr(state).encode()).hexdigest()


_STATES: dict[str, Callable[[Publication, list[tuple], str], str]] = {
    "files_ingested": lambda event, _, before: str(max([int(before or 0), *(p.id for p in event.photos)]) or ""),
    "clocks_changed": lambda event, clocks, _: _digest(event.anchored, clocks),
    "subevents_changed": lambda event, *_: _digest(
        [(album.id, album.name, sorted(photo.id for photo in album.photos)) for album in event.albums]
    ),
    "publish": lambda event, *_: _digest(event.name, event.photos, event.albums),
}
