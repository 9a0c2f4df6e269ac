"""The stages in order: files, features, connections, clocks, sub-events."""
