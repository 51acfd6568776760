"""Who a job's documents come from, and who they are for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Brand:
    firm: str | None = None
    client: str | None = None
    logo: str | None = None  # a PNG, in base64
    colour: str | None = None  # #rrggbb
    contact: str | None = None  # it may have several lines
