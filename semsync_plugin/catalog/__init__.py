"""The SQLite catalog: its schema, and the only SQL in the package."""
