"""From drawn maps to levels that a game can load: its own tiles, stairs, keys, and chains of floors."""
