"""Adding drawn levels to a game's project."""
