"""The world model: a causal transformer that predicts the next frame of a game from its actions."""
