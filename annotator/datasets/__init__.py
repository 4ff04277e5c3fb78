"""Labels coming in and going out."""
