"""Arrays in, groups out: the stretches of a corrected timeline."""
