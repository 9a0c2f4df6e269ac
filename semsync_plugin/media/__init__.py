"""One file in; its times, device and pixels out."""
