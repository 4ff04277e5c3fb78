"""A large language model behind an OpenAI-compatible endpoint, as a predictor."""
