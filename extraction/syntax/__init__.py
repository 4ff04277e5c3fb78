"""Dependency trees and named entities, from Stanza or spaCy."""
