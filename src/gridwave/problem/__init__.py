"""From what a user names to what a search takes: the ends, the room for a unit, and why there is no path."""
