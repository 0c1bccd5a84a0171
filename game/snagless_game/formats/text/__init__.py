"""Our own text formats: levels and replays."""
