"""Godot 4 scenes (.tscn) and their tile sets."""
