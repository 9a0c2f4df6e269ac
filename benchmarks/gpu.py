"""Check the CUDA path against the CPU's on one event, and time both. The exit status is 1 if a check fails."""

import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import combinations
from pathlib import Path

import click
import numpy as np
import torch
from matching import by_semsync, grey, race, some_photos
from PIL import Image

from semsync_plugin import Catalog, GalleryClock, MethodOptions, Settings
from semsync_plugin.matching import exhaustive, looks, model
from semsync_plugin.matching.dinov2 import Dinov2
from semsync_plugin.media import photos

CPU, GPU = torch.device("cpu"), torch.device("cuda")
_SCARCE_BYTES = {"embedding": 128 << 20, "SIFT": 1 << 30, "matching": 512 << 20}  # too few for a whole batch
_SEEDS = 5


def timed(work: Callable[[], object]) -> float:
    """Seconds, after a first call to warm up. All work here ends with its results in main memory."""
    work()
    started_s = time.perf_counter()
    work()
    return time.perf_counter() - started_s


def on_all_cores(task: Callable, items: Sequence) -> list:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(task, items))


def with_little_memory(stage: str, work: Callable[[], list]) -> list:
    """Run `work` as on a card that is nearly full."""
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + _SCARCE_BYTES[stage]
    before = torch.cuda.memory_stats()["num_ooms"]
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        return work()
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
        failures = torch.cuda.memory_stats()["num_ooms"] - before
        click.echo(f"  with {_SCARCE_BYTES[stage] >> 20} MB free: out of memory {failures} times")


def embedding(paths: Sequence[Path]) -> bool:
    squares = np.stack(on_all_cores(lambda path: photos.decode(path.read_bytes(), looks.SIDE_PX).square, paths))
    folder = model.locate(Settings().model)
    expected, network = Dinov2(folder, CPU)(squares), Dinov2(folder, GPU)
    click.echo(f"embedding: {1000 * timed(lambda: network(squares)) / len(squares):.2f} ms a picture")
    found = np.stack(
        [
            network(squares),
            with_little_memory("embedding", lambda: network(np.tile(squares, (4, 1, 1, 1))))[: len(squares)],
        ]
    )
    cosine = torch.cosine_similarity(torch.tensor(found), torch.tensor(expected)[None], dim=-1).min()
    click.echo(f"  least cosine with the CPU's single precision: {cosine:.5f}")
    return bool(cosine > 0.999)


def sift(greys: Sequence[np.ndarray]) -> bool:
    def extract(device: torch.device) -> list:
        return on_all_cores(partial(exhaustive.extract, device=device), greys)

    gpu_ms, cpu_ms = (1000 * timed(partial(extract, device)) / len(greys) for device in (GPU, CPU))
    click.echo(f"SIFT: {gpu_ms:.1f} ms a picture with kornia, {cpu_ms:.1f} ms with OpenCV on all cores")
    found, scarce = extract(GPU), with_little_memory("SIFT", partial(extract, GPU))
    same = sum(a.to_bytes() == b.to_bytes() for a, b in zip(found, scarce, strict=True))
    near = [
        np.linalg.norm(a.points[:, None] - b.points, axis=2).min(axis=1, initial=1) < 0.01
        for a, b in zip(found, scarce, strict=True)
    ]
    kept = np.concatenate(near).mean()
    click.echo(f"  {kept:.2%} of the keypoints are then the same, and {same} of {len(greys)} pictures to the bit")
    return bool(kept > 0.99)


def matching(greys: Sequence[np.ndarray]) -> bool:
    sets = on_all_cores(lambda own: exhaustive.extract(own, CPU).descriptors, greys)
    same = race(sets, GPU, time.perf_counter, sample=200)
    pairs = list(combinations(range(len(sets)), 2))
    found, scarce = by_semsync(sets, pairs, GPU), with_little_memory("matching", lambda: by_semsync(sets, pairs, GPU))
    changed = sum(not np.array_equal(found[pair], scarce[pair]) for pair in pairs)
    click.echo(f"  {changed} of {len(pairs)} pairs then have other matches")
    return same and changed <= len(pairs) // 1000


def sync(
    event: Path, method: str, on: torch.device, seeds: int = 1, gpu_sift: bool = False
) -> list[list[GalleryClock]]:
    """Print where a first sync's time goes. Its clocks for each seed."""
    spent_s: dict[str, float] = defaultdict(float)
    device, stage, since_s = on.type, "Starting", time.perf_counter()

    def progress(_event: str, now: str, done: int, total: int) -> None:
        nonlocal stage, since_s
        spent_s[stage] += time.perf_counter() - since_s
        stage, since_s = now if done < total else "other", time.perf_counter()

    def settings(seed: int) -> Settings:
        return Settings(method=method, device=device, method_options=MethodOptions(seed, gpu_sift=gpu_sift))

    with tempfile.TemporaryDirectory() as home, Catalog(Path(home, "catalog.db")) as catalog:
        (report,) = catalog.sync(event, settings=settings(0), progress=progress)
        progress("", "", 0, 0)
        stages = ", ".join(f"{name.lower()} {own_s:.1f}" for name, own_s in spent_s.items() if own_s >= 0.05)
        click.echo(f"{method} on {device}: {sum(spent_s.values()):.1f} s, {report.work.verified} pairs ({stages})")
        found = [catalog.clocks()]
        for seed in range(1, seeds):
            catalog.sync(event, settings=settings(seed))
            found.append(catalog.clocks())
    return found


def agree(on_cpu: list[list[GalleryClock]], on_gpu: list[list[GalleryClock]]) -> bool:
    """`jrs` states no uncertainty, so the spread of its offsets over the given seeds stands in."""
    all_same = True
    for number, (expected, found) in enumerate(zip(on_cpu[0], on_gpu[0], strict=True)):
        spread_s = np.ptp([own[number].offset_s for own in on_cpu])
        allowed_s = spread_s if expected.uncertainty_s is None else expected.uncertainty_s
        apart_s = abs(found.offset_s - expected.offset_s)
        same = found.clock_status == expected.clock_status and apart_s <= allowed_s
        click.echo(
            f"  {expected.contributor}: {expected.clock_status} and {found.clock_status}, "
            f"{apart_s:.1f} s apart, uncertain by {allowed_s:.1f} s{'' if same else '  DIFFERENT'}"
        )
        all_same &= same
    return all_same


def clocks(event: Path) -> dict[str, bool]:
    checks = {"auto": agree(sync(event, "auto", CPU), sync(event, "auto", GPU))}
    on_cpu = sync(event, "jrs", CPU, _SEEDS)
    checks["jrs"] = agree(on_cpu[:1], sync(event, "jrs", GPU))
    click.echo("and with --gpu-sift, whose other keypoints may give other offsets:")
    agree(on_cpu, sync(event, "jrs", GPU, gpu_sift=True))
    return checks


def decoding(paths: Sequence[Path]) -> None:
    def decode(path: Path) -> None:
        with suppress(OSError), Image.open(path) as image:
            image.load()

    click.echo(f"decoding {len(paths)} photos in full on all cores: {timed(lambda: on_all_cores(decode, paths)):.1f} s")


@click.command(help=__doc__)
@click.argument("event", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(event: Path) -> None:
    if not torch.cuda.is_available():
        raise click.ClickException(f"torch {torch.__version__} finds no GPU here, so nothing was checked or timed.")
    click.echo(f"{torch.cuda.get_device_name()}, {os.cpu_count()} cores, torch {torch.__version__}")
    paths = some_photos(event, 64)
    greys = on_all_cores(grey, paths)
    checks = {"embedding": embedding(paths), "SIFT": sift(greys), "matching": matching(greys)}
    decoding(some_photos(event, 10**6))
    checks |= clocks(event)
    if failed := [name for name, passed in checks.items() if not passed]:
        raise click.ClickException(f"The GPU and the CPU disagree in: {', '.join(failed)}.")
    click.echo("The GPU and the CPU agree.")


if __name__ == "__main__":
    main()
