"""Scripts, sentences and labels coming in, and the templates that screen them."""
