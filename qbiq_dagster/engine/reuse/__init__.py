"""The three stages for a floor with a fit-out: meet the brief with the least building work.

Each stage has a module of its own, because a Lambda image has only its own stage's dependencies.
"""
