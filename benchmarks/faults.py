"""Uploads a small event under seeded faults, and checks that the watcher ends where a clean run does. Linux only.

Each round has kill -9, half-written files, renames, a vanished root and a full disk, in a seeded order. Then the
catalog, albums and sidecars must equal a clean run's, and undo must leave exactly the uploaded bytes.
"""

import errno
import logging
import multiprocessing
import os
import random
import resource
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.synchronize import Event
from pathlib import Path

import click
import outcomes

from semsync_plugin import Catalog, Outputs, Timing
from semsync_plugin.evaluation import simulator

_FOREIGN = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="4"/></rdf:RDF></x:xmpmeta>"""
_PATIENCE_S = 60
_PROCESSES = multiprocessing.get_context("forkserver")  # torch is imported once, not at each restart
_PROCESSES.set_forkserver_preload(["semsync_plugin.pipeline." + name for name in ("run", "watcher", "methods.auto")])


def watch(home: Path, copies: bool, events: bool, opened: Event) -> None:
    logging.disable()
    with Catalog(home / "catalog.db") as catalog:
        opened.set()
        timing = Timing(settle_s=0.04, max_wait_s=0.2, scan_every_s=0.2, events=events)
        catalog.watch(home / "uploads", each=True, outputs=Outputs(home / "albums", copies, True), timing=timing)


class Round:
    def __init__(self, seed: int, home: Path, photos: dict[Path, bytes], real_disk: bool) -> None:
        self.rng, self.home, self.real_disk = random.Random(seed), home, real_disk
        self.copies, self.events = self.rng.random() < 0.3, self.rng.random() < 0.7
        self.event = home / "uploads" / "Party"
        self.event.mkdir(parents=True)
        self.to_come = self.rng.sample(sorted(photos.items()), len(photos))
        self.uploaded: dict[Path, bytes] = {}  # within the event
        self.start()

    def start(self) -> None:
        self.opened = _PROCESSES.Event()
        self.watcher = _PROCESSES.Process(target=watch, args=(self.home, self.copies, self.events, self.opened))
        self.watcher.start()

    def stop(self) -> None:
        self.watcher.kill()
        self.watcher.join()

    def upload(self, count: int) -> None:
        for _ in range(min(count, len(self.to_come))):
            path, data = self.to_come.pop()
            (self.event / path).parent.mkdir(exist_ok=True)
            for name, own in [(Path(f"{path}.xmp"), _FOREIGN)] * (self.rng.random() < 0.2) + [(path, data)]:
                (self.event / name).write_bytes(own)
                self.uploaded[name] = own

    def until_it_writes(self) -> None:
        """So that faults strike in the middle of an update, and not only between two."""
        before, deadline_s = self._listing(), time.monotonic() + 3
        self.upload(2)
        while self._listing() == before and time.monotonic() < deadline_s:
            time.sleep(0.002)
        time.sleep(self.rng.random() * 0.01)

    def kill(self) -> None:
        self.until_it_writes() if self.rng.random() < 0.75 else self.pause()
        assert self.watcher.is_alive(), "the watcher died"
        self.stop()
        self.start()

    def half_written(self) -> None:
        path, data = self.to_come[-1]
        (self.event / path).parent.mkdir(exist_ok=True)
        cut = self.rng.randrange(len(data))
        (self.event / path).write_bytes(data[:cut] + bytes(len(data) - cut) * self.rng.randrange(2))
        self.pause()
        self.upload(1)

    def rename(self) -> None:
        self.until_it_writes()
        path = self.rng.choice(
            sorted(p for p in self.uploaded if p.suffix == ".jpg" and Path(f"{p}.xmp") not in self.uploaded)
        )
        if self.rng.random() < 0.3:
            self.event = self.event.rename(self.event.with_name("Summer party"))
        else:
            (self.event / path).rename(self.event / (to := path.with_stem(f"renamed {path.stem}")))
            self.uploaded[to] = self.uploaded.pop(path)

    def vanish(self) -> None:
        self.until_it_writes()
        root = self.event.parent
        away = root.rename(self.home / "away")
        if self.rng.random() < 0.5:
            root.mkdir()  # an empty mount point
        self.pause()
        away.rename(root)

    def full_disk(self) -> None:
        self.until_it_writes() if self.rng.random() < 0.5 else self.upload(2)
        assert self.opened.wait(_PATIENCE_S)  # a watcher that cannot open its catalog rightly gives up
        with self._ballast() if self.real_disk else self._size_limit():
            self.pause()

    def pause(self) -> None:
        time.sleep(0.05 + self.rng.random() * 0.35)

    def play(self, clean: outcomes.Outcome) -> None:
        self.upload(4)
        faults = [self.kill, self.half_written, self.rename, self.vanish, self.full_disk]
        for fault in self.rng.sample(faults, len(faults)):
            fault()
        self.upload(len(self.to_come))
        deadline_s = time.monotonic() + _PATIENCE_S
        with Catalog(self.home / "catalog.db") as catalog:
            while problem := self._problem(catalog, clean):
                assert self.watcher.is_alive() and time.monotonic() < deadline_s, problem
                time.sleep(0.15)
            self.stop()
            assert not (problem := self._problem(catalog, clean) or catalog.undo().notices), problem
        left = {path.relative_to(self.event): path.read_bytes() for path in outcomes.files(self.home / "uploads")}
        assert left == self.uploaded, f"undo left other files: {left.keys() ^ self.uploaded.keys()}"
        assert not (self.home / "albums").exists(), "undo left albums"

    def _problem(self, catalog: Catalog, clean: outcomes.Outcome) -> object:
        try:
            assert not (notices := catalog.status()) and len(catalog.query()) == len(clean.statuses), f"{notices}"
            outcomes.compare(outcomes.read(catalog, self.home / "uploads", self.home / "albums"), clean)
        except (AssertionError, OSError) as error:
            return repr(error)
        return None

    def _listing(self) -> list:
        return list(os.walk(self.home / "albums"))

    @contextmanager
    def _ballast(self) -> Iterator[None]:
        with tempfile.TemporaryFile(dir=self.home, buffering=0) as ballast:
            try:
                while True:
                    ballast.write(bytes(1 << 20))
            except OSError as error:
                assert error.errno == errno.ENOSPC
            ballast.truncate(ballast.tell() - self.rng.choice([0, 0, 8, 64]) * 1024)
            yield

    @contextmanager
    def _size_limit(self) -> Iterator[None]:
        limits = resource.prlimit(self.watcher.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.watcher.pid, resource.RLIMIT_FSIZE, (self.rng.choice([0, 500]), limits[1]))
        yield
        resource.prlimit(self.watcher.pid, resource.RLIMIT_FSIZE, limits)


@click.command(help=__doc__)
@click.option("--rounds", default=200)
@click.option("--first-seed", default=0)
@click.option(
    "--disk",
    type=click.Path(exists=True, path_type=Path),
    help="A small file system of its own, which is really filled. Without it, a file size limit refuses the writes.",
)
def main(rounds: int, first_seed: int, disk: Path | None) -> None:
    if disk and shutil.disk_usage(disk).total > 1 << 30:
        raise click.UsageError("--disk is filled to the last byte, so it must be a file system of at most 1 GiB.")
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        source, clean = Path(scratch, "uploads", "Party"), {}
        shots = simulator.simulate(source, simulator.DEMO_CAMERAS[:3], parts=2, moments=4)
        photos = {shot.path.relative_to(source): shot.path.read_bytes() for shot in shots}
        with Catalog(Path(scratch, "catalog.db")) as catalog:
            for copies in (False, True):
                catalog.sync(source, outputs=Outputs(Path(scratch, "albums"), copies, True))
                clean[copies] = outcomes.read(catalog, source, Path(scratch, "albums"))
                catalog.undo()
            click.echo(f"{len(photos)} photos; clocks: {', '.join(c.clock_status for c in catalog.clocks())}")
            catalog.forget(source)  # its features stay, which makes a round cheap
        for seed in range(first_seed, first_seed + rounds):
            with tempfile.TemporaryDirectory(dir=disk) as home:
                shutil.copy(catalog.path, home)
                game = Round(seed, Path(home).resolve(), photos, disk is not None)
                try:
                    game.play(clean[game.copies])
                except AssertionError as error:
                    failed.append(seed)
                    click.echo(f"Seed {seed}: {error}")
                finally:
                    game.stop()
    click.echo(f"{rounds - len(failed)} of {rounds} rounds ended as a clean run does.")
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
