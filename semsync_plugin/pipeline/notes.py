"""Why a clock has its status. Every front end shows these as they are, and adds its own way to act on them."""

UNDATED = "Its files carry no time of day."
UNANCHORED = "Nothing vouches for it: the order is known, but not the time of day. Name the clock that is right."
RESTARTS = (
    "Its clock restarts whenever it is switched on, so no one offset fits. Photos that can be are placed by look."
)
UNMATCHED = (
    "More photos of moments that others also photographed would help. "
    "Or say when one was taken, or name a photo of the same moment."
)
