"""A PDF, an SVG or a picture of a floor, turned into the linework that the CAD reader infers a floor from."""

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
SHEET_SUFFIXES = (".pdf", ".svg", *PICTURE_SUFFIXES)
