"""Films, scripts, scenes, sentences and templates."""
