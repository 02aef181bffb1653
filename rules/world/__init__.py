"""Places, people, quests and time, the same under either rule set."""
