"""From a question as people type it to the calculators that answer it."""
