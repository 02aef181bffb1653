"""Tools for people who write adventures and characters."""
