"""Measuring label quality: agreement with intervals, and labels that are likely wrong."""
