"""Five ways to condition one MaskGIT trunk, trained and measured alike. See docs/methods/conditioning.md."""
