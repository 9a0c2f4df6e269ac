"""Helpers for the tests of decisions by hand."""

import shutil

from retakes import retake, shots_of


def clock_of(catalog, contributor):
    return next(clock for clock in catalog.clocks() if clock.contributor == contributor)


def ids(catalog, contributor):
    """In order of time."""
    return [file.id for file in catalog.query(f"contributor:{contributor}")]


def moved_s(before, after):
    """The furthest that a file's wall clock moved between two queries. None may change its zone."""
    now = {file.id: file.time for file in after}
    assert all(file.time.utcoffset() == now[file.id].utcoffset() for file in before)
    return max(abs((file.time - now[file.id]).total_seconds()) for file in before)


def together(catalog, party, one, other, skip=0):
    """The ids of two people's photos of one moment."""
    pairs = [
        (a, b)
        for a in shots_of(party, one)
        for b in shots_of(party, other)
        if abs((a.true_time - b.true_time).total_seconds()) < 25
    ]
    return [catalog.find_file(shot.path.name) for shot in pairs[skip]]


def redate(party, folder, who, device, recorded):
    shutil.rmtree(folder / who)
    for number, shot in enumerate(shots_of(party, who)):
        retake(shot, folder / who / f"IMG_{number:04}.JPG", recorded(shot), device)
