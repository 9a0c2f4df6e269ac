"""Telling a phone's files from a camera's."""

import re

from .metadata import Metadata, TimeSource

_PHONE_MAKE = re.compile(
    r"apple|google|huawei|honor|xiaomi|redmi|poco|oneplus|oppo|vivo|realme|motorola|nokia|hmd|lge?\b|htc|asus|zte"
    r"|nothing|fairphone|blackberry|research in motion|lenovo|meizu|tecno|infinix|itel|tcl|alcatel|sony ericsson|nubia",
    re.IGNORECASE,
)
# Samsung and Sony also make cameras, so there the model decides.
_PHONE_MODEL = re.compile(
    r"samsung .*\b(sm-[^cr]|gt-|sgh-|sch-|sph-|shv-|galaxy (?!camera|nx))|sony .*(xperia|xq-|so-\d|\b[c-j]\d{4}$)",
    re.IGNORECASE,
)


def is_phone(photo: Metadata) -> bool:
    android_video = photo.in_utc and photo.time_source == TimeSource.VIDEO and not photo.make
    return android_video or bool(_PHONE_MAKE.match(photo.make) or _PHONE_MODEL.match(f"{photo.make} {photo.model}"))
