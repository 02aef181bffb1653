"""From a player's words to actions."""
