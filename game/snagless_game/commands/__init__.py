"""What each command of `snagless` does."""
