"""The query language as text: words, dates and measures. What the terms mean is in `catalog`."""
