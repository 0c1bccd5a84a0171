"""Reads a World and draws it; changes nothing."""
