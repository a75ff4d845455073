"""Labelling pairs of entities: candidates → features → scaling → classifier, then titles and flags."""
