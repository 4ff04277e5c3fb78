"""Who is in a film, whom each argument means, and who does what to whom."""
