"""Time the review page's timeline on a generated event, from opening its address until it answers a key."""

import random
import sqlite3
import subprocess
import sys
import tempfile
from compileall import compile_dir
from contextlib import closing
from pathlib import Path
from statistics import median

import click

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import serving
from catalogs import generate
from support import COMMAND

import semsync_plugin
from semsync_plugin.evaluation import scenery
from semsync_plugin.pipeline.scan import stamp_at

USABLE_MS = 1000
# In the page, so that the times count from the start of its navigation.
_MEASURE = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const until = async (done) => { while (!done()) await frame(); return performance.now(); };
    const press = (key) =>
        document.querySelector(".stage").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await until(() => document.querySelector(".track .tile"));
    press("ArrowRight");
    await until(() => document.querySelector(".cursor"));
    await frame();
    const usable = performance.now();
    const box = document.querySelector(".stage").getBoundingClientRect();
    const inSight = [...document.querySelectorAll(".track .picture")].filter((picture) => {
        const { top, left } = picture.getBoundingClientRect();
        return top < box.bottom - 5 && left < box.right - 5;
    });
    const filled = await until(() => inSight.every((picture) => picture.querySelector("img")));
    for (let step = 0; step < 40; step += 1) {
        press(step % 20 < 10 ? "+" : "-");
        await frame();
    }
    return [usable, filled, (performance.now() - filled) / 40, inSight.length];
}"""


def _event(home: Path, files: int) -> Path:
    """Every file is a link to one 12-megapixel photo, but is rendered by itself."""
    generate(catalog := home / "catalog.db", files, 1)
    rng = random.Random(0)
    scenery.view(scenery.moment(scenery.place(rng), rng), rng).resize((4000, 3000)).save(photo := home / "photo.jpg")
    with closing(sqlite3.connect(catalog)) as db, db:
        for (path,) in db.execute("SELECT path FROM files"):
            (link := home / "event" / path).parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(photo)
        db.execute("UPDATE events SET path = ?", [str(home / "event")])
        db.execute("UPDATE files SET stamp = ?", [stamp_at(photo)])
    return catalog


@click.command(help=__doc__)
@click.option("--files", default=10_000, show_default=True)
@click.option("--runs", default=5, show_default=True, help="After the first, which also renders the thumbnails.")
def main(files: int, runs: int) -> None:
    if not serving.CHROMIUM:
        raise click.ClickException("This needs Chromium on the PATH.")
    compile_dir(*semsync_plugin.__path__, quiet=1)  # as pip does, or each start may compile it again
    with tempfile.TemporaryDirectory() as home, serving.chromium() as browser:
        command = [*COMMAND, "serve", "--port", "0", "--catalog", _event(Path(home), files)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                url, found = server.stdout.readline().split()[-1], []
                for _ in range(runs + 1):
                    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:  # an empty cache
                        (page := context.new_page()).goto(f"{url}#/event/1/timeline", wait_until="commit")
                        found.append(page.evaluate(_MEASURE))
            finally:
                server.terminate()
    later = [median(column) for column in zip(*found[1:], strict=True)]
    print(f"{f'{files:,} files, in ms':38} {'usable':>7} {'filled':>7} {'a zoom':>7} {'tiles':>6}")
    for name, row in (("as the server starts, with no previews", found[0]), (f"later, median of {runs}", later)):
        print(f"{name:38} {row[0]:7.0f} {row[1]:7.0f} {row[2]:7.0f} {row[3]:6.0f}")
    sys.exit(max(found[0][0], later[0]) > USABLE_MS)


if __name__ == "__main__":
    main()
