-- Events that are Immich albums. No key is ever stored.
CREATE TABLE immich_events (
    event_id INTEGER PRIMARY KEY REFERENCES events (id) ON DELETE CASCADE,
    members_at TEXT NOT NULL,  -- the album's change time and count when it was last listed
    assets_at TEXT NOT NULL,  -- the latest change time among its assets then
    listed_s REAL NOT NULL  -- UTC; of the last full listing
);

-- The album's assets as last listed.
CREATE TABLE immich_assets (
    event_id INTEGER NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    asset_id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    path TEXT NOT NULL,  -- as in files
    preview TEXT NOT NULL,  -- its name among the stored previews; '' while Immich has none
    metadata TEXT NOT NULL,  -- JSON: what Immich says of the device and the place
    PRIMARY KEY (event_id, asset_id)
);

-- Immich shows only an asset's latest time, so its history is kept here. It belongs to no one event, and outlives them.
-- Times in text are ISO 8601, with the offset that Immich applies.
CREATE TABLE immich_times (
    asset_id TEXT PRIMARY KEY,
    owner_id TEXT NOT NULL,
    recorded TEXT NOT NULL,  -- JSON: what the camera said
    before TEXT NOT NULL,  -- Immich's time when it was first seen, which undo puts back
    seen TEXT NOT NULL,  -- Immich's time when it was last seen
    corrected TEXT,  -- a person's time
    sent TEXT NOT NULL,  -- JSON: the times that Semsync has sent, each stored before its write
    outcome TEXT NOT NULL,  -- of the last one: sending, accepted or lost; '' once it has been read back
    sent_s REAL,  -- UTC
    event_path TEXT,  -- the event that sent it
    path TEXT  -- its file there
);
CREATE INDEX immich_times_event ON immich_times (event_path);
