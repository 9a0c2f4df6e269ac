-- For a gallery that has more than one offset, or drifts: each run of files that share one.
CREATE TABLE stretches (
    gallery_id INTEGER NOT NULL REFERENCES galleries (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    files INTEGER NOT NULL,
    start_s REAL NOT NULL,  -- as recorded
    end_s REAL NOT NULL,
    offset_s REAL NOT NULL,  -- in the middle, if it drifts
    drift_s_a_day REAL NOT NULL,
    uncertainty_s REAL,
    clock_status TEXT NOT NULL,
    videos INTEGER NOT NULL,
    PRIMARY KEY (gallery_id, position)
);

-- The gallery whose one offset gave this time: a copy's is its original's.
ALTER TABLE placements ADD COLUMN set_by INTEGER;
UPDATE placements SET set_by = (SELECT gallery_id FROM files WHERE id = file_id);

UPDATE events SET solved_for = NULL;
