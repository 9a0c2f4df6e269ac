"""Offsets in a photographer's words."""

from .clocks.status import ClockStatus
from .records import GalleryClock, Stretch
from .text import counted
from .times import DAY, HOUR, MINUTE, YEAR

_UNITS = ((YEAR, "year"), (DAY, "day"), (HOUR, "h"), (MINUTE, "min"), (1, "s"))


def duration(seconds: float, units: int = 2) -> str:
    """The largest unit and those after it: 9 h 43 min."""
    seconds = abs(seconds)
    first = next((index for index, (size, _) in enumerate(_UNITS) if round(seconds) >= size), len(_UNITS) - 1)
    shown = _UNITS[first : first + units]
    left, parts = seconds + shown[-1][0] / 2, []
    for size, name in shown:
        count, left = divmod(left, size)
        if count:
            parts.append(counted(int(count), name) if size >= DAY else f"{count:.0f} {name}")
    return " ".join(parts) or "0 s"


def clock_error(offset_s: float) -> str:
    """A clock that needs time added is slow."""
    if abs(offset_s) < 0.5:
        return "right"
    units = 4 if abs(offset_s) >= YEAR else 3 if abs(offset_s) >= DAY else 2
    return f"{duration(offset_s, units)} {'slow' if offset_s > 0 else 'fast'}"


def gallery(contributor: str | None, camera: str | None) -> str:
    if contributor:
        return f"{contributor}'s {camera or 'unnamed camera'}"
    return camera or "An unnamed camera"


def sentence(clock: GalleryClock) -> str:
    return f"{gallery(clock.contributor, clock.camera)} {verdict(clock)}"


def verdict(clock: GalleryClock) -> str:
    """What follows the gallery's name: "is 9 h 43 min slow, ±20 s, from 14 shared scenes."."""
    spread_s = clock.uncertainty_s or 0
    spread = f"±{duration(spread_s, 1) if spread_s >= 2 * MINUTE else f'{spread_s:.0f} s'}"
    evidence = f", {spread}, from {counted(clock.scenes, 'shared scene')}" if clock.scenes else ""
    match clock.clock_status:
        case ClockStatus.REFERENCE:
            said = "is the reference."
        case ClockStatus.TRUSTED if clock.offset_s:
            said = f"is right, in a zone {duration(clock.offset_s)} {'behind' if clock.offset_s > 0 else 'ahead'}."
        case ClockStatus.TRUSTED:
            said = "is right."
        case ClockStatus.LIKELY:
            said = f"is probably {clock_error(clock.offset_s)}{evidence}."
        case ClockStatus.UNSYNCED if clock.guess_s is not None:
            said = f"is left as recorded; a weak guess is that it is {clock_error(clock.guess_s)}."
        case ClockStatus.UNSYNCED:
            said = "is left as recorded."
        case ClockStatus.MANUAL:
            said = f"is {clock_error(clock.offset_s)}."
        case _:
            said = f"is {clock_error(clock.offset_s)}{evidence}."
    return " ".join(filter(None, (said, clock.note, *(_stretch(s, len(clock.stretches)) for s in clock.stretches))))


def _stretch(stretch: Stretch, of: int) -> str:
    drift = f"{'loses' if stretch.drift_s_a_day > 0 else 'gains'} about {abs(stretch.drift_s_a_day):.0f} s a day"
    if of == 1:
        return f"It {drift}."
    which = "For its videos" if stretch.videos else f"From {stretch.start:%Y-%m-%d %H:%M} on its dial"
    doubt = "probably " if stretch.clock_status is ClockStatus.LIKELY else ""
    error = "left as recorded" if stretch.clock_status is ClockStatus.UNSYNCED else clock_error(stretch.offset_s)
    return f"{which} ({counted(stretch.files, 'file')}) it is {doubt}{error}" + (
        f", and {drift}." if stretch.drift_s_a_day else "."
    )
