"""The game master: it interprets and narrates, and leaves every decision to the rules."""
