"""A stand-in for an Immich server 2.x or 3.x on loopback. It keeps state, and enforces the rules of ownership."""

from .serving import StandIn

__all__ = ["StandIn"]
