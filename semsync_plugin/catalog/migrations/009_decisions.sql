-- JSON: the files and the gallery that a decision is about, with enough to know them again under other ids.
ALTER TABLE decisions ADD COLUMN anchors TEXT NOT NULL DEFAULT '{}';
CREATE INDEX decisions_event ON decisions (event_id);

-- JSON: the method, its options, the device and the model behind the stored results.
ALTER TABLE events ADD COLUMN solved_with TEXT;

-- From a decision. It outranks album_names.
ALTER TABLE subevents ADD COLUMN name TEXT;
