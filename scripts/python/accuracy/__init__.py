"""Scores ocrc on labelled data, beside RapidOCR. docs/accuracy.md has the methods."""
