"""Tiled's maps, as XML (.tmx) and as JSON (.tmj).

The two documents show the same outline, in the field names of the JSON format, so maps.py serves both for one layer,
and layered.py for all layers.
"""
