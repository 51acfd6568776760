"""A first guess at how well a scheme will end: a weighted sum of its features. The model improves on it."""

from collections.abc import Mapping

CORRIDOR_WEIGHTS = {
    "corridor_share": 0.6,
    "excess_corridor": 12,
    "straights": 0.008,
    "short_straights": 0.016,
    "sharp_corners": 0.064,
    "short_edges": 0.016,
    "on_glass_m": 0.0056,
    "lopsidedness": 0.128,
    "excess_dead_end_m": 0.04,
}
BAND_WEIGHTS = {
    "no_frontage": 6.25,
    "out_of_reach": 1.5,
    "shallow": 1,
    "deep_and_dark": 1,
    "too_deep": 2,
    "in_deep_corners": 0.5,
    "offices_astray": 1,
    "desks_in_dark": 1,
    "rooms_astray": 0.5,
    "no_reception": 0.3,
    "visitors_crowded": 0.15,
}


def estimate(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return float(sum(weight * features[name] for name, weight in weights.items()))
