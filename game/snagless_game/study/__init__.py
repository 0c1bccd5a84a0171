"""Measurements that need no window."""
