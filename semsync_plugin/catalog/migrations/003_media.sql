ALTER TABLE contents ADD COLUMN kind TEXT NOT NULL DEFAULT 'photo';  -- photo, raw or video
ALTER TABLE contents ADD COLUMN duration_s REAL;
ALTER TABLE contents ADD COLUMN time_source TEXT;
ALTER TABLE contents ADD COLUMN precision_s REAL;
ALTER TABLE contents ADD COLUMN in_utc INTEGER NOT NULL DEFAULT 0;
ALTER TABLE contents ADD COLUMN capture_id TEXT NOT NULL DEFAULT '';
UPDATE contents SET time_source = 'exif', precision_s = iif(recorded_s = round(recorded_s), 1, 0.01)
WHERE recorded_s IS NOT NULL;

-- A file's time and place as recorded: its content's or, if that has none, what its name or a file beside it says.
ALTER TABLE files ADD COLUMN recorded_s REAL;
ALTER TABLE files ADD COLUMN recorded_utc_offset_s INTEGER;
ALTER TABLE files ADD COLUMN time_source TEXT;
ALTER TABLE files ADD COLUMN precision_s REAL;
ALTER TABLE files ADD COLUMN in_utc INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN latitude REAL;
ALTER TABLE files ADD COLUMN longitude REAL;
UPDATE files SET (recorded_s, recorded_utc_offset_s, time_source, precision_s, latitude, longitude) = (
    SELECT recorded_s, utc_offset_s, time_source, precision_s, latitude, longitude
    FROM contents WHERE contents.sha256 = files.sha256
);

-- How the place on the timeline was found: clock, hand, capture, copy, look or day.
ALTER TABLE placements ADD COLUMN placed_by TEXT NOT NULL DEFAULT 'clock';

DROP VIEW timeline;
CREATE VIEW timeline AS
SELECT
    events.name AS event,
    strftime('%Y-%m-%d %H:%M:%f', placements.time_s, 'unixepoch') AS time,
    strftime('%Y-%m-%d %H:%M:%f', files.recorded_s, 'unixepoch') AS recorded_time,
    nullif(galleries.contributor, '') AS contributor,
    galleries.camera,
    coalesce(placements.clock_status, 'unsynced') AS clock_status,
    placements.subevent_id AS subevent,
    events.path || '/' || files.path AS path,
    files.latitude,
    files.longitude,
    files.id AS file_id,
    contents.kind,
    files.time_source,
    placements.placed_by
FROM files
JOIN events ON events.id = files.event_id
JOIN galleries ON galleries.id = files.gallery_id
JOIN contents USING (sha256)
LEFT JOIN placements ON placements.file_id = files.id
ORDER BY placements.order_s NULLS LAST, path;
