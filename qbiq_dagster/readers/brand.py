"""A brand file: the firm, its client, and how the firm's documents look."""

import io
import re
from base64 import b64encode
from pathlib import Path
from typing import Annotated, Any

from PIL import Image, ImageColor, ImageOps
from pydantic import BeforeValidator, Field

from qbiq_dagster.model.brand import Brand
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.files import check_file, naming
from qbiq_dagster.readers.settings import Settings
from qbiq_dagster.readers.structured import STRUCTURED_SUFFIXES, load_structured

LOGO_PX = (900, 300)  # sharp in print at the largest size that it is shown
LOGO_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_UNQUOTED_COLOUR = re.compile(r"(?im)^\s*(colou?r)\s*:\s*(#[0-9a-f]{3,6})\s*(?:#.*)?$")  # to YAML it is a comment
_SVG_PAGE = b'#set page(width: %dpt, height: %dpt, margin: 0pt, fill: none)\n#image("logo.svg", %s)'


def _colour(given: Any) -> str:
    text = str(given).strip()
    try:
        channels = ImageColor.getrgb("#" * bool(re.fullmatch(r"(?i)[0-9a-f]{6}", text)) + text)[:3]
        return "#" + bytes(channels).hex()
    except ValueError:
        raise ValueError(f"{given!r} is not a colour such as '#1f5a7a' or navy") from None


def _lines(given: Any) -> str:
    parts = given.values() if isinstance(given, dict) else given if isinstance(given, list) else None
    return str(given or "") if parts is None else "\n".join(filter(None, map(_lines, parts)))


class _BrandDocument(Settings):
    firm: str | None = Field(default=None, max_length=limits.BRAND_NAME)
    client: str | None = Field(default=None, max_length=limits.BRAND_NAME)
    logo: str | None = None
    colour: Annotated[str, BeforeValidator(_colour)] | None = Field(default=None, validation_alias="color")
    contact: Annotated[str, BeforeValidator(_lines), Field(max_length=limits.BRAND_CONTACT)] | None = None


def read_brand(path: Path) -> Brand:
    """The logo's path is taken from the brand file's own folder."""
    with naming(path):
        check_file(path, STRUCTURED_SUFFIXES, limits.BRIEF_BYTES)
        given = load_structured(path)
        if isinstance(given, dict):
            given |= dict(_UNQUOTED_COLOUR.findall(path.read_text(encoding="utf-8-sig")))
        document = _BrandDocument.model_validate(given)
        with naming(f"the logo {document.logo}"):
            logo = document.logo and _logo(path.parent / Path(document.logo).expanduser())
        return Brand(**document.model_dump() | {"logo": logo or None})


def _logo(path: Path) -> str:
    """As a PNG, which every document can hold, and in which nothing can run."""
    if path.stat().st_size > limits.LOGO_BYTES:
        raise InputError(f"it is over the limit of {limits.LOGO_BYTES // limits.MB} MB")
    content = path.read_bytes()
    too_large = InputError(f"it has over {limits.LOGO_PIXELS:,} pixels")
    try:
        image = Image.open(io.BytesIO(_drawn(content) if path.suffix.lower() == ".svg" else content), "r", LOGO_FORMATS)
        if image.width * image.height > limits.LOGO_PIXELS:
            raise too_large
        logo = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except OSError:
        raise InputError(f"it is damaged, or is not one of {', '.join(LOGO_FORMATS)} and SVG") from None
    logo = logo.crop(logo.getbbox())
    logo.thumbnail(LOGO_PX, Image.Resampling.LANCZOS)
    png = io.BytesIO()
    logo.save(png, "PNG")
    return b64encode(png.getvalue()).decode()


def _drawn(svg: bytes) -> bytes:
    import typst

    page = _SVG_PAGE % (*LOGO_PX, b'width: 100%, height: 100%, fit: "contain"')
    try:
        drawn: Any = typst.compile({"main.typ": page, "logo.svg": svg}, format="png", ppi=72.0)  # type: ignore[call-overload]
    except typst.TypstError as error:
        raise InputError(f"it cannot be drawn: {error}") from None
    return drawn
