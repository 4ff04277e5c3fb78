"""Train a model on labelled sentences. `recipe` and `report` do not load torch."""
