"""Step 1: from an editor's files to a RawMap."""
