-- An event's last few estimates of its clocks. They only save time.
CREATE TABLE estimates (
    id INTEGER PRIMARY KEY,
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    digest TEXT NOT NULL,  -- of all that the method was given
    data TEXT NOT NULL,  -- JSON
    UNIQUE (event_id, digest)
);
