"""The review page: a small JSON server, and in static/ the page itself."""
