"""Drawing maps. A request is resolved once (job.py), and each map is sampled, finished and checked (pipeline.py)."""
