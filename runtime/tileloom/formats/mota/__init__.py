"""Projects of mota-js, the engine of the Magic Tower community. Its files are parsed as data, and never run."""
