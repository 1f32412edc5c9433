"""The map generator: an AdaLN-conditioned MaskGIT, and how it is taught."""
