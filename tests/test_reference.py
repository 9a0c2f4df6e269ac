"""The reference pages name all that the product has."""

import re
import sqlite3
from contextlib import closing
from dataclasses import fields, is_dataclass
from pathlib import Path

import click

import semsync_plugin
from semsync_plugin import Catalog, ClockStatus, State, hookspecs
from semsync_plugin.catalog.terms import FIELDS
from semsync_plugin.cli import main, settings_file

DOCS = Path(__file__).parents[1] / "docs"
PRINTED = ("File", "GalleryClock", "GalleryConnection", "Notice")


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def manual():
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md")))


def named(text):
    """The first word of each piece of inline code."""
    return set(re.findall(r"`(?:semsync )?([\w-]+)[^`\n]*`", text))


def field_names(names):
    kinds = [getattr(semsync_plugin, name) for name in names]
    return {field.name for kind in kinds if is_dataclass(kind) for field in fields(kind)}


def test_every_command_option_term_field_and_status_is_documented():
    parameters = [parameter for command in main.commands.values() for parameter in command.params]
    options = {name for p in parameters if isinstance(p, click.Option) for name in p.opts + p.secondary_opts}
    wanted = {*main.commands, *options, *FIELDS, *ClockStatus, *State, *field_names(PRINTED)}
    assert wanted - named(manual()) == set()


def test_every_setting_and_hook_is_documented():
    assert settings_file.keys().keys() - named(page("settings")) == set()
    hooks = {name for name, value in vars(hookspecs).items() if hasattr(value, "semsync_spec")}
    assert hooks
    assert hooks - named(page("hooks")) == set()


def test_every_table_view_and_column_is_documented(tmp_path):
    rows = {line.split("`")[1]: named(line) for line in page("catalog").splitlines() if line.startswith("| `")}
    with Catalog(tmp_path / "catalog.db") as catalog, closing(sqlite3.connect(catalog.path)) as db:
        columns = db.execute(
            """SELECT own.name, columns.name FROM sqlite_master own, pragma_table_info(own.name) columns
            WHERE own.type IN ('table', 'view') AND own.name != 'sqlite_sequence'"""
        ).fetchall()
    assert [(table, column) for table, column in columns if column not in rows.get(table, ())] == []
    assert rows.keys() == dict(columns).keys()


def test_the_python_api_is_documented():
    members = {name for name in dir(Catalog) if not name.startswith("_")}
    wanted = {*semsync_plugin.__all__, *members, *field_names(set(semsync_plugin.__all__) - set(PRINTED))}
    assert wanted - named(manual()) == set()


def test_every_link_leads_to_a_page_and_a_heading():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [
        (source.name, source.parent / name if name else source, anchor)
        for source in (*DOCS.glob("*.md"), *DOCS.parent.glob("*.md"))
        for name, anchor in re.findall(r"\]\(([^:#)]*)#?([^:)]*)\)", source.read_text(encoding="utf-8"))
    ]
    assert links
    assert [(name, to, at) for name, to, at in links if not to.exists() or (at and at not in anchors(to))] == []
