"""Events whose true times are known."""
