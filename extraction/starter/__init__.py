"""A first model for English film scripts, trained on the model-labelled sentences shipped here."""
