"""Arrays in, offsets out. An offset is the number of seconds to add to a clock's recorded times."""
