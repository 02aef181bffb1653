"""Thin front ends over one session object."""
