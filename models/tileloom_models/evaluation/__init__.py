"""How good a map generator is, for any tile set: `tileloom_models.evaluation.run.evaluate`. It needs no torch."""
