"""From events to prose."""
