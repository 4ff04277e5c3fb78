"""The Django project: small apps in the order that a sentence passes through them."""
