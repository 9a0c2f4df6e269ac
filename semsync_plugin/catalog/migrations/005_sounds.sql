CREATE TABLE sounds (
    sha256 TEXT NOT NULL REFERENCES contents (sha256) ON DELETE CASCADE,
    extractor TEXT NOT NULL,  -- name and version
    data BLOB,  -- NULL: the clip has no sound, or it is silent or damaged
    PRIMARY KEY (sha256, extractor)
);

-- Every pair of clips whose sound was compared, also those where nothing was found.
CREATE TABLE sound_matches (
    sha256_a TEXT NOT NULL REFERENCES contents (sha256) ON DELETE CASCADE,  -- the smaller one
    sha256_b TEXT NOT NULL REFERENCES contents (sha256) ON DELETE CASCADE,
    matcher TEXT NOT NULL,  -- name and version
    lag_s REAL,  -- b starts this long after a. NULL, like the rest, where nothing was found
    length_s REAL,
    live INTEGER,
    copy INTEGER,
    PRIMARY KEY (sha256_a, sha256_b, matcher)
) WITHOUT ROWID;
CREATE INDEX sound_matches_b ON sound_matches (sha256_b);
