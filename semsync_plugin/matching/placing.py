"""Finding the moment of a picture that has no time, from those that have."""

import numpy as np

from ..shots import RECURS_AFTER_S, Floats

# The cosine, and its lead over any look-alike at another time. On real events, 6 in 10 photos from another camera that
# pass are then within half an hour, and 9 in 10 from the same camera.
_ANY_DAY, _KNOWN_DAY = (0.4, 0.15), (0.3, 0.05)


def partner(cosines: Floats, time_s: Floats, on_its_day: bool) -> int | None:
    """Which of the placed pictures it goes beside, if any stands out."""
    if not len(cosines):
        return None
    best, (least, lead) = int(cosines.argmax()), _KNOWN_DAY if on_its_day else _ANY_DAY
    rival = cosines.max(where=np.abs(time_s - time_s[best]) > RECURS_AFTER_S, initial=0)
    return best if cosines[best] >= max(least, rival + lead) else None
