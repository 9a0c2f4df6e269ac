"""One file in; its times, device, pixels and sound out."""
