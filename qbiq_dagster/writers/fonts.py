"""One typeface for every format, so that a label measured here takes the same room wherever it is shown."""

from base64 import b64encode
from functools import cache, lru_cache

import pymupdf_fonts
import uharfbuzz

FAMILY = "FiraGO"  # Latin, Greek, Cyrillic, Arabic, Hebrew, Devanagari, Thai and Georgian
STACK = f"{FAMILY}, 'Fira Sans', 'Noto Sans CJK JP', Helvetica, Arial, sans-serif"
UNJOINED = "\u0300"  # below this are the Latin letters, each of which has one width
CAP_HEIGHT = 0.69  # of the font's size


@cache
def font_file(bold: bool = False) -> bytes:
    return pymupdf_fonts.myfont("figbo" if bold else "figo")


@cache
def _font(bold: bool) -> uharfbuzz.Font:
    return uharfbuzz.Font(uharfbuzz.Face(font_file(bold)))


@lru_cache(maxsize=8192)
def text_width(text: str) -> float:
    """As a multiple of the font's size. A character that the font lacks counts as a square, as Chinese ones are."""
    if len(text) > 1 and max(text) < UNJOINED:  # kerning, which would only shorten it a little, is slow to work out
        return sum(map(text_width, text))
    font, buffer = _font(False), uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    glyphs = zip(buffer.glyph_infos, buffer.glyph_positions or ())
    return sum(place.x_advance / font.face.upem if glyph.codepoint else 1.0 for glyph, place in glyphs)


def font_face(text: str, bold: bool = False) -> str:
    """A CSS rule that embeds as much of the font as this text needs."""
    wanted = uharfbuzz.SubsetInput()
    wanted.unicode_set.update({ord(char) for char in set(text)})
    wanted.layout_feature_tag_set.add(int.from_bytes(b"tnum"))
    wanted.flags = uharfbuzz.SubsetFlags.NO_HINTING
    data = b64encode(uharfbuzz.subset(_font(bold).face, wanted).blob.data).decode()
    return f"@font-face{{font-family:{FAMILY};font-weight:{700 if bold else 400};src:url(data:font/ttf;base64,{data})}}"
