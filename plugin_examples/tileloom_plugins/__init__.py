"""Thin clients of the Tileloom protocol, for editors, the browser and games."""
