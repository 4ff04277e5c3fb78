"""Scripts and sentences coming in."""
