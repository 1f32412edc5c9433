"""Palettes in files: read from their own, learned from maps, and written into new maps.

The palette itself, and painting with it, are in `tileloom.maps.palette`.
"""
