"""Health, metrics, start-up checks and backups."""
