"""Answer single requests from a model that stays loaded beside a model worker."""
