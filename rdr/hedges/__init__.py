"""Hedged sentences, told by a short list of cues that is learnt from sentence labels alone.

A reconstruction of the method of Horie and Tanaka-Ishii (2014), in three steps: `candidates`, `selection`, and
matching (`cues`). `learning` runs the first two.
"""
