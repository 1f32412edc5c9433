"""Sokoban's own formats: XSB and SOK text, and SLC's XML."""
