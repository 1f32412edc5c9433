"""Pictures of tiles and of maps."""
