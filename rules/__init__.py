"""The deterministic engine: no clock, no network, no model."""
