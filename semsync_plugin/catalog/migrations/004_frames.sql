-- A video's key frames. One of them is also its picture in `contents`.
CREATE TABLE frames (
    sha256 TEXT NOT NULL REFERENCES contents (sha256) ON DELETE CASCADE,
    at_s REAL NOT NULL,  -- how far into the video
    picture_id INTEGER NOT NULL REFERENCES pictures (id) ON DELETE CASCADE,
    PRIMARY KEY (sha256, at_s)
) WITHOUT ROWID;
CREATE INDEX frames_picture ON frames (picture_id);

-- The name and stamp of the Takeout file that was read for it; '' for none, and NULL until it has been dated.
ALTER TABLE files ADD COLUMN takeout TEXT;

-- 1: read by a Semsync that knew fewer tags, and so to be read again. Its picture and features stay.
ALTER TABLE contents ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;
UPDATE contents SET outdated = 1;
UPDATE events SET solved_for = NULL;
UPDATE skipped SET stamp = NULL;
