import click
import pytest
from click.testing import CliRunner

from semsync_plugin.cli import main, settings_file


def sync(tmp_path, text, *arguments, encoding="utf-8"):
    (tmp_path / "semsync.toml").write_text(text, encoding=encoding)
    return CliRunner().invoke(main, ["sync", "--config", str(tmp_path / "semsync.toml"), *arguments])


def test_paths_are_relative_to_the_file_and_the_command_line_wins(catalog, folder, tmp_path):
    text = 'folders = "uploads"\r\neach = true\r\ncatalog = "catalog.db"\r\n'
    text += 'albums = "albums"\r\nsidecars = true\r\nmax-wait = 5\r\n'
    assert sync(tmp_path, text, "--no-sidecars", encoding="utf-8-sig").exit_code == 0
    assert len(list(tmp_path.glob("albums/Party/*/*.jpg"))) == len(catalog.query()) > 0
    assert not list(folder.rglob("*.xmp"))


def test_case_and_quotes_around_a_number_or_a_switch_do_not_matter(tmp_path):
    (tmp_path / "semsync.toml").write_text('Max-Wait = "50"\neach = "True"\nmethod = "JRS"\ngranularity = " 1.5"')
    settings_file.use(context := click.Context(main), None, tmp_path / "semsync.toml")
    assert sorted(context.default_map.values(), key=str) == [1.5, 50, True, "jrs"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("sidecar = true", 'no key "sidecar". Did you mean "sidecars"?'),
        ('sidecars = "no"', "sidecars must be true or false"),
        ("albums = true", "albums must be text in quotes"),
        ('albums = ""', "albums must be a path"),
        ('albums = "C:\\Users\\albums"', "single quotes"),
        ('method = "best"', "method must be one of"),
        ("each = True", "line 2, column 8). Text goes in quotes, and true and false in lower case."),
        ("each =\u00a0true", "no-break space"),
        ("albums = \u201calbums\u201d", "left double quotation mark"),
        ('albums = "D:\\temp"', "single quotes"),
        ('albums = "~nobody-at-all/albums"', "home folder"),
        ("max-wait = 1\nmax_wait = 2", "set twice"),
        ("granularity = nan", "granularity must be a number"),
        ("folders2 = " + "[" * 5000, "nested too deeply"),
        ("[plugins.webhook]\nurl = 'x'", 'no plugin "webhook"'),
        ("copies = true", "--albums"),
        ("#" * (1 << 20), "limit of 1 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(tmp_path, text, said):
    (tmp_path / "empty").mkdir()
    done = sync(tmp_path, f'folders = ["empty"]\n{text}')
    assert done.exit_code == 1
    assert said in done.output
