"""LDtk's projects: the IntGrid and Tiles layers of their levels, and the art that auto-layers draw from them."""
