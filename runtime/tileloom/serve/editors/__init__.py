"""The methods for an editor's plugin: from the open map and what the designer has marked, to edits."""
