"""Chunks: phrases in POS-tagged sentences, found by a user's grammar or by a trained chunker."""
