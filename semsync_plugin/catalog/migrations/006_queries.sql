-- Indexes for queries. Those on a column with few values leave out the usual ones, which a scan finds sooner.
CREATE INDEX files_recorded ON files (recorded_s);
CREATE INDEX files_position ON files (latitude, longitude);
CREATE INDEX files_time_source ON files (time_source) WHERE time_source != 'exif';
CREATE INDEX contents_kind ON contents (kind, sha256) WHERE kind != 'photo';
CREATE INDEX contents_duration ON contents (duration_s) WHERE duration_s > 0;
CREATE INDEX placements_status ON placements (clock_status)
WHERE clock_status != 'reference' AND clock_status != 'trusted' AND clock_status != 'synced';
CREATE INDEX placements_placed_by ON placements (placed_by) WHERE placed_by != 'clock';
CREATE INDEX placements_time_of_day ON placements (CAST(time_s + 86400000000.0005 AS INTEGER) % 86400);

DROP INDEX placements_subevent;
CREATE INDEX placements_subevent ON placements (subevent_id, order_s);
