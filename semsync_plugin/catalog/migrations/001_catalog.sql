-- Columns ending in _s are seconds. Those that hold a time count wall-clock seconds from 1970-01-01 00:00.

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL UNIQUE,  -- the folder's name, told apart from equal ones
    anchored INTEGER NOT NULL DEFAULT 1,  -- 0: the order is known, but nothing vouches for the time of day
    solved_for TEXT  -- digest of the files and settings behind the stored results
);

-- What people said. Estimates never overwrite it.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id INTEGER NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- reference, granularity
    value TEXT NOT NULL  -- JSON
);

CREATE TABLE galleries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id INTEGER NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    contributor TEXT NOT NULL,  -- '' for loose files
    make TEXT NOT NULL,
    model TEXT NOT NULL,
    serial TEXT NOT NULL,
    camera TEXT,  -- the device as shown to people
    UNIQUE (event_id, contributor, make, model, serial)
);

-- The pixels. An edit of the metadata changes a file's content, but not its picture.
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    unused_since_s REAL  -- UTC; when its last file left
);

-- The bytes of a file, wherever they lie, and what their EXIF says.
CREATE TABLE contents (
    sha256 TEXT PRIMARY KEY,
    picture_id INTEGER NOT NULL REFERENCES pictures (id) ON DELETE CASCADE,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    recorded_s REAL,
    utc_offset_s INTEGER,
    make TEXT NOT NULL,
    model TEXT NOT NULL,
    serial TEXT NOT NULL,
    latitude REAL,
    longitude REAL,
    gps_utc_s REAL,
    light_ev REAL
);
CREATE INDEX contents_picture ON contents (picture_id);

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- survives a rename, a move within the event and an edit
    event_id INTEGER NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    path TEXT NOT NULL,  -- within the event, with / between folders
    stamp TEXT NOT NULL,  -- size and change times when it was read
    sha256 TEXT NOT NULL REFERENCES contents (sha256),
    gallery_id INTEGER NOT NULL REFERENCES galleries (id),
    UNIQUE (event_id, path)
);
CREATE INDEX files_content ON files (sha256);
CREATE INDEX files_gallery ON files (gallery_id);

-- Files and folders that could not be read.
CREATE TABLE skipped (
    event_id INTEGER NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    stamp TEXT,  -- NULL: try again at the next run, changed or not
    cause TEXT NOT NULL,
    PRIMARY KEY (event_id, path)
);

CREATE TABLE features (
    picture_id INTEGER NOT NULL REFERENCES pictures (id) ON DELETE CASCADE,
    extractor TEXT NOT NULL,  -- name and version
    data BLOB NOT NULL,
    PRIMARY KEY (picture_id, extractor)
);

-- Every pair that SIFT has looked at, also those where it found nothing.
CREATE TABLE matches (
    picture_a INTEGER NOT NULL REFERENCES pictures (id) ON DELETE CASCADE,  -- the one with the smaller digest
    picture_b INTEGER NOT NULL REFERENCES pictures (id) ON DELETE CASCADE,
    matcher TEXT NOT NULL,  -- name and version
    inliers INTEGER NOT NULL,
    cells INTEGER NOT NULL,  -- grid cells that the inliers cover
    detail TEXT,  -- JSON, for matchers that find more
    PRIMARY KEY (picture_a, picture_b, matcher)
) WITHOUT ROWID;
CREATE INDEX matches_b ON matches (picture_b);

CREATE TABLE connections (
    gallery_a INTEGER NOT NULL REFERENCES galleries (id) ON DELETE CASCADE,
    gallery_b INTEGER NOT NULL REFERENCES galleries (id) ON DELETE CASCADE,
    magnitude REAL NOT NULL,
    matches INTEGER NOT NULL,
    spread_s REAL NOT NULL,
    PRIMARY KEY (gallery_a, gallery_b)
);
CREATE INDEX connections_b ON connections (gallery_b);

CREATE TABLE offsets (
    gallery_id INTEGER PRIMARY KEY REFERENCES galleries (id) ON DELETE CASCADE,
    clock_status TEXT NOT NULL,
    offset_s REAL NOT NULL,  -- added to the recorded times
    uncertainty_s REAL,  -- 95% half-width
    guess_s REAL,  -- an unsynced clock's best offset, not applied
    scenes INTEGER NOT NULL,
    note TEXT
);

CREATE TABLE subevents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- kept through later uploads, and never used again
    event_id INTEGER NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    position INTEGER NOT NULL  -- from 1, in order of time
);
CREATE INDEX subevents_event ON subevents (event_id);

-- Where each dated file lies on the corrected timeline.
CREATE TABLE placements (
    file_id INTEGER PRIMARY KEY REFERENCES files (id) ON DELETE CASCADE,
    time_s REAL NOT NULL,  -- corrected local time
    utc_offset_s INTEGER,
    order_s REAL NOT NULL,  -- the same moment in the event's main zone: sort by this
    clock_status TEXT NOT NULL,  -- its gallery's or, for a copy, its original's
    subevent_id INTEGER REFERENCES subevents (id) ON DELETE SET NULL
);
CREATE INDEX placements_order ON placements (order_s);
CREATE INDEX placements_time ON placements (time_s);
CREATE INDEX placements_subevent ON placements (subevent_id);

CREATE VIEW timeline AS
SELECT
    events.name AS event,
    strftime('%Y-%m-%d %H:%M:%f', placements.time_s, 'unixepoch') AS time,
    strftime('%Y-%m-%d %H:%M:%f', contents.recorded_s, 'unixepoch') AS recorded_time,
    nullif(galleries.contributor, '') AS contributor,
    galleries.camera,
    coalesce(placements.clock_status, 'unsynced') AS clock_status,
    placements.subevent_id AS subevent,
    events.path || '/' || files.path AS path,
    contents.latitude,
    contents.longitude,
    files.id AS file_id
FROM files
JOIN events ON events.id = files.event_id
JOIN galleries ON galleries.id = files.gallery_id
JOIN contents USING (sha256)
LEFT JOIN placements ON placements.file_id = files.id
ORDER BY placements.order_s NULLS LAST, path;

CREATE VIEW gallery_clocks AS
SELECT
    events.name AS event,
    nullif(galleries.contributor, '') AS contributor,
    galleries.camera,
    (SELECT count(*) FROM files WHERE gallery_id = galleries.id) AS files,
    coalesce(offsets.offset_s, 0.0) AS offset_s,
    offsets.uncertainty_s,
    coalesce(offsets.clock_status, 'unsynced') AS clock_status,
    offsets.guess_s,
    coalesce(offsets.scenes, 0) AS scenes,
    offsets.note,
    galleries.id AS gallery_id
FROM galleries
JOIN events ON events.id = galleries.event_id
LEFT JOIN offsets ON offsets.gallery_id = galleries.id
ORDER BY event, contributor, camera;

CREATE VIEW gallery_connections AS
SELECT
    events.name AS event,
    coalesce(nullif(a.contributor, '') || '/' || a.camera, nullif(a.contributor, ''), a.camera, 'loose files') AS a,
    coalesce(nullif(b.contributor, '') || '/' || b.camera, nullif(b.contributor, ''), b.camera, 'loose files') AS b,
    magnitude,
    matches,
    spread_s
FROM connections
JOIN galleries a ON a.id = gallery_a
JOIN galleries b ON b.id = gallery_b
JOIN events ON events.id = a.event_id
ORDER BY event, magnitude DESC;

CREATE VIEW subevent_spans AS
SELECT
    events.name AS event,
    subevents.id AS subevent,
    position,
    strftime('%Y-%m-%d %H:%M:%f', min(time_s), 'unixepoch') AS start_time,
    strftime('%Y-%m-%d %H:%M:%f', max(time_s), 'unixepoch') AS end_time,
    count(*) AS files,
    count(DISTINCT gallery_id) AS galleries
FROM subevents
JOIN events ON events.id = subevents.event_id
JOIN placements ON subevent_id = subevents.id
JOIN files ON files.id = file_id
GROUP BY subevents.id
ORDER BY event, position;
