"""Saves, transcripts and replay."""
