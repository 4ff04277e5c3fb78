"""From labelled sentences to a saved model. `recipe` and `report` load no torch."""
