"""Playing a game through a world model, and the recorded play that such a model learns from."""
