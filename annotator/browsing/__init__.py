"""The dashboard, the search for sentences, and the film reader."""
