"""The area that rent is paid on. Only the landlord knows it, so it is given or there is none."""

from typing import Any

from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers import quantities

PLAUSIBLE = (0.9, 2.0)  # times the free floor; under 1 only by the difference between ways of measuring


def load_factor_from(given: Any) -> float:
    """Brokers write one factor as 1.18, 0.18, 18 or 18%."""
    text = str(given).strip()
    figure = quantities.number(text.removesuffix("%").strip())
    factor = 1 + figure / 100 if text.endswith("%") or figure > PLAUSIBLE[1] else figure + (figure < 1)
    if figure < 0 or not 1 <= factor <= PLAUSIBLE[1]:
        raise ValueError(f"{given!r} is not a load factor such as 1.18 or 18%")
    return factor


def rentable_area(stated_m2: float | None, factor: float | None, free_m2: float) -> tuple[float | None, list[Finding]]:
    if stated_m2 is not None and not PLAUSIBLE[0] <= stated_m2 / free_m2 <= PLAUSIBLE[1]:
        sentence = (
            f"Not used: the rentable area of {stated_m2:,.0f} m², as the free floor is {free_m2:,.0f} m². "
            "If it is in square feet, add the unit."
        )
        return None, [Finding("unused", "rentable_unused", sentence)]
    if stated_m2 is not None:
        unused = Finding("unused", "load_factor_unused", "Not used: the load factor, as the rentable area is given.")
        return stated_m2, [unused] * (factor is not None)
    if factor is None:
        return None, []
    sentence = f"The rentable area is the free floor times the brief's load factor of {factor:.4g}. It is not surveyed."
    return factor * free_m2, [Finding("assumption", "rentable_derived", sentence)]
