"""How good a map generator is, for any tile set. Nothing here imports torch."""
