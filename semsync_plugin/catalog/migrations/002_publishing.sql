-- What each sidecar said when it was last read.
CREATE TABLE sidecars (
    file_id INTEGER NOT NULL REFERENCES files (id) ON DELETE CASCADE,
    place TEXT NOT NULL,  -- '' beside the original, else the albums folder
    path TEXT NOT NULL,
    stamp TEXT NOT NULL,
    corrected TEXT,  -- ISO 8601: a person's time
    noticed_s REAL NOT NULL,  -- UTC; when that time was first seen
    written_s REAL,  -- the time that Semsync marked as its own
    PRIMARY KEY (file_id, place)
);

-- The offset that times outside the catalog follow. It moves only when the estimate leaves its uncertainty.
CREATE TABLE published_offsets (
    gallery_id INTEGER PRIMARY KEY REFERENCES galleries (id) ON DELETE CASCADE,
    offset_s REAL NOT NULL
);

CREATE TABLE album_names (
    subevent_id INTEGER PRIMARY KEY REFERENCES subevents (id) ON DELETE CASCADE,
    name TEXT NOT NULL,  -- Semsync's
    start_s REAL,  -- the time in that name
    chosen TEXT  -- a person's
);

-- Everything written outside the catalog. A row is stored before its write, and outlives its event.
CREATE TABLE ledger (
    event_path TEXT NOT NULL,
    plugin TEXT NOT NULL,
    place TEXT NOT NULL,  -- the albums folder, else ''
    key TEXT NOT NULL,  -- the id of the file that it stands for, or the plugin's own word
    path BLOB NOT NULL,  -- bytes, since people may rename a file to anything
    state TEXT NOT NULL,  -- JSON: how to recognise what was written
    before BLOB,  -- what undo puts back; NULL if there was nothing
    PRIMARY KEY (event_path, plugin, place, key)
);

-- What each hook was last told. It is called until this equals the present.
CREATE TABLE deliveries (
    event_id INTEGER NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    plugin TEXT NOT NULL,
    hook TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (event_id, plugin, hook)
);

-- What `semsync status` reports, besides the skipped files.
CREATE TABLE notices (
    event_path TEXT NOT NULL,  -- also of folders that are not catalogued yet
    source TEXT NOT NULL,  -- the stage that replaces these rows when it next runs
    state TEXT NOT NULL,
    path TEXT NOT NULL,
    cause TEXT NOT NULL
);
CREATE INDEX notices_event ON notices (event_path, source);

-- One row. A running watcher notices any other process's commit; this is something to commit.
CREATE TABLE wakeups (count INTEGER NOT NULL);
INSERT INTO wakeups VALUES (0);
