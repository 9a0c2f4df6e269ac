"""Telling a file's format from its first bytes. Its name only decides whether it is looked at."""

import re

HEAD_BYTES = 512
PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".gif", ".bmp"}
    | {".heic", ".heif", ".hif", ".avif", ".tif", ".tiff"}
    | {".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".srf", ".raf", ".rw2", ".rwl", ".raw", ".orf"}
    | {".ori", ".pef", ".srw", ".x3f", ".mrw", ".kdc", ".dcr", ".erf", ".mef", ".mos", ".iiq", ".3fr", ".fff", ".gpr"}
    | {".jxl"}  # only to say that it is not read
)
RAW, VIDEO = "RAW", "VIDEO"  # the others go by Pillow's names
PLAIN = ("JPEG", "PNG", "WEBP")  # those whose metadata Semsync can rewrite
# The first that fits counts. Most RAW files are TIFF by their first bytes, and `raw.is_raw` tells them apart.
_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "WEBP": rb"RIFF....WEBP",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "JXL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    RAW: rb"II\*\0....(CR|IIII)|IIR[OS]|MMOR|IIU\0|FUJIFILM|II....HEAPCCDR|\0MRM|FOVb|....ftypcrx ",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1(....){1,6}avi[fs])",
    "HEIF": rb"....ftyp(he[iv][cxms]|mif[123]|msf1)",
    VIDEO: rb"....(ftyp|moov|mdat|wide|free|skip|pnot)|RIFF....AVI |\x1aE\xdf\xa3|\0\0\x01\xba|0&\xb2u|FLV\x01"
    rb"|G.{187}G.{187}G|....G.{191}G.{191}G",
}


def identify(head: bytes) -> str | None:
    return next((name for name, start in _SIGNATURES.items() if re.match(start, head[:HEAD_BYTES], re.DOTALL)), None)
