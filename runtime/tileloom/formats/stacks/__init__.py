"""From the layers of an editor's maps to grids of stacks, and back."""
