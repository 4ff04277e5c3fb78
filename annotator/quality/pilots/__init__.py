"""Pilots: any number of people label the same sentences, outside the two slots."""
