"""LDtk's projects: the IntGrid layers of their levels."""
