"""The browser front end: routes over the same sessions, and the pages in static/."""
