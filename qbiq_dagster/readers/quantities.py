"""Numbers, lengths and areas as people write them. What cannot be read raises ValueError."""

import math
import re
import unicodedata
from functools import cache

from qbiq_dagster.model.brief import DOLLARS
from qbiq_dagster.readers.files import unknown
from qbiq_dagster.readers.words import vocabulary

WEEKS_PER_MONTH = 52 / 12
MOST_RATIO = 10_000
METRES_PER_UNIT = {"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1.0, "in": 0.0254, "ft": 0.3048}
UNIT_NAMES = {"mm": "millimetres", "cm": "centimetres", "dm": "decimetres", "m": "metres", "in": "inches", "ft": "feet"}
_SPELLINGS = {
    **{unit: unit for unit in METRES_PER_UNIT},
    **{
        spelling: unit
        for unit, name in UNIT_NAMES.items()
        for full in (name, name.replace("tre", "ter"))
        for spelling in (full, full.removesuffix("s"))
    },
    **{"inch": "in", '"': "in", "foot": "ft", "'": "ft"},
}
_NUMBER = r"[-+]?\d[\d.,]*(?:e[-+]?\d+)?|[-+]?[.,]\d+"
_AREA = re.compile(r"(\d{1,3}(?:[ ,.']\d{3})+|\d+)([.,]\d{1,2})? ?(m2|m\^2|sq\.? ?m\w*|qm|sq\.? ?f\w*|ft2|[rug]?sf)\b")
_QUOTES = str.maketrans({"’": "'", "‘": "'", "′": "'", "”": '"', "“": '"', "″": '"', "−": "-"})


def tidied(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value).translate(_QUOTES)).replace("''", '"').strip().lower()


def unit(word: object) -> str:
    """The key in METRES_PER_UNIT of a unit of length."""
    if (found := _SPELLINGS.get(tidied(word).rstrip("."))) is None:
        raise ValueError(unknown("unit", word, METRES_PER_UNIT))
    return found


def area_unit(text: object) -> str | None:
    """The unit of length whose square the text names, if it names one."""
    tidy = tidied(text)
    if re.search(r"(?<![a-z])([nruga]?sf|nasf|sq(uare)?[. _]*f(ee|oo)?t|ft\^?2)(?![a-z])", tidy):
        return "ft"
    return "m" if re.search(r"(?<![a-z])(sq(uare)?[. _]*m(et(re|er)s?)?|m\^?2|qm|mq)(?![a-z])", tidy) else None


def number(value: object) -> float:
    """A finite number, with a decimal point or comma. A mark before exactly three digits groups thousands,
    except for a single point, or after a lone 0."""
    text = re.sub(r"(?<=\d)[ '_](?=\d{3}(?!\d))", "", tidied(value))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[-+]?[1-9]\d{0,2}((\.\d{3}){2,}|(\.\d{3})+,\d*)", text):
        text = text.replace(".", "")
    try:
        result = float(text.replace(",", "."))
    except ValueError:
        result = math.nan
    if not math.isfinite(result):
        raise ValueError(f"{str(value)[:40]!r} is not a number")
    return result


def _large_number(value: object) -> float:
    """A number of a kind that may well run to thousands."""
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", value.strip()):
        raise ValueError(f"{value!r} could be units or thousands; write it without the point")
    return number(value)


def whole(value: object) -> int:
    if not (result := _large_number(value)).is_integer():
        raise ValueError(f"{value!r} is not a whole number")
    return int(result)


def span(value: object) -> tuple[str, str] | None:
    """The two ends of a range such as 6-8 or 10 to 12 m². What follows the last figure serves both."""
    if found := re.fullmatch(r"(\d[\d.,]*) ?(?:[-–—/]|to|or|bis) ?(\d[\d.,]*)(\D.*)?", tidied(value)):
        return found[1] + (found[3] or ""), found[2] + (found[3] or "")
    return None


def bare(value: object) -> str:
    """A figure without the words that only hedge it, as in "approx. 12" or "12 (min)"."""
    hedge = r"approx\w*|about|around|circa|ca|c|up to|at least|at most|min(?:imum)?|max(?:imum)?|each|ea|per room"
    text = re.sub(rf"^(?:(?:{hedge})\b\.?|[~≈≤≥<]=?)\s*(?=\S)", "", tidied(value))
    return re.sub(rf"(?<=\S)(?:\s+\(?(?:{hedge})\.?\)?|\s*[+*])$", "", text)


def weeks(value: object) -> float:
    """A time such as 12, 12 weeks or 3 months."""
    found = re.fullmatch(r"(.*?\d) ?(?:w|wks?|weeks?|wochen|semaines|(months?|monate|mois))?\.?", bare(value))
    if not found:
        raise ValueError(f"{value!r} is not a time such as 12 weeks")
    return number(found[1]) * (WEEKS_PER_MONTH if found[2] else 1)


@cache
def _currencies() -> re.Pattern[str]:
    names = sorted(_currency_codes(), key=len, reverse=True)
    return re.compile("|".join(re.sub(r"^(?=[a-z])", "(?<![a-z])", re.escape(name)) + "(?![a-z])" for name in names))


@cache
def _currency_codes() -> dict[str, str]:
    return {name: code for code, names in vocabulary("briefs")["currencies"].items() for name in (code.lower(), *names)}


def currency(value: object) -> str | None:
    """The ISO code of the currency that a text names, or "$" if it says no more than that."""
    codes = {_currency_codes()[name] for name in _currencies().findall(tidied(value))}
    if len(codes) > 1 and codes & set(DOLLARS):
        codes.discard("$")
    if len(codes) > 1:
        raise ValueError(f"{value!r} names more than one currency")
    return codes.pop() if codes else None


def without_currency(value: object) -> str:
    return _currencies().sub("", tidied(value)).strip()


def money(value: object) -> float:
    """An amount such as 2500000, £2,500,000 or 2.5M."""
    text = bare(without_currency(re.sub(r"(?<=\d[km])(?=[a-z]{3}$)(?!ill)", " ", tidied(value))))
    if scaled := re.fullmatch(r"(.*\d)\s*(?:(k|thousand)|m|mm|mn|mio\.?|mill?|millions?)", text):
        return number(scaled[1]) * (1e3 if scaled[2] else 1e6)
    return _large_number(text)


def has_unit(value: object) -> bool:
    return any(re.search(r"[a-z'\"]\d?\W*$|'", side) for side in _sides(value))


def with_unit(value: str, heading: str) -> str:
    """The value with the unit that its heading names, unless it has its own."""
    lengths = [
        word for word in re.findall(r"[a-z]+", re.sub(r"\bin (?=\w)", "", tidied(heading))) if word in _SPELLINGS
    ]
    is_area = len(_sides(value)) == 1 and area_unit(heading)
    stated = area_unit(heading) or (lengths[-1] if lengths else None)
    if has_unit(value) or not stated:
        return value
    return f"{value} {'sq ' * bool(is_area)}{stated}"


def length_m(value: object, default_unit: str = "m") -> float:
    """A length such as 3.6, 3600 mm, 12 ft or 12'-6"."""
    text = tidied(value)
    if both := re.fullmatch(rf"({_NUMBER})\s*(?:'|ft\.?|feet)[\s-]*(\d[\d.,]*)\s*(?:\"|in\.?|inch(?:es)?)?", text):
        return number(both[1]) * METRES_PER_UNIT["ft"] + number(both[2]) * METRES_PER_UNIT["in"]
    if not (found := re.fullmatch(rf"({_NUMBER})\s*(\D*)", text)):
        raise ValueError(f"{value!r} is not a length")
    return number(found[1]) * METRES_PER_UNIT[unit(found[2] or default_unit)]


def ratio(value: object) -> float:
    """How many times larger a thing is than its drawing: 200 for 1:200, 1/200 or 200, and 96 for 1/8" = 1'-0"."""
    text = tidied(value).replace("⁄", "/")
    if metric := re.fullmatch(r"(?:1 ?[:/] ?)?(\d[\d.,]*)", text):
        times = number(metric[1])
    elif imperial := re.fullmatch(r"(?:(\d+)[ -])?(\d+)(?:/([1-9]\d*))? ?(?:\"|in\w*)? ?(?:=|to) ?(.+)", text):
        inches = int(imperial[1] or 0) + int(imperial[2]) / int(imperial[3] or 1)
        times = inches and length_m(imperial[4], "ft") / (inches * METRES_PER_UNIT["in"])
    else:
        times = 0
    if not 1 <= times <= MOST_RATIO:
        raise ValueError(f'{value!r} is not a scale such as 1:200 or 1/8" = 1\'-0"')
    return round(times, 6)


def _sides(value: object) -> list[str]:
    if isinstance(value, list | tuple):
        return [tidied(side) for side in value]
    return re.split(r"\s*(?:[x×*]|\bby\b)\s*", tidied(value))


def sides_m(value: object, default_unit: str = "m") -> tuple[float, float]:
    """Two lengths, such as [1.4, 0.7], 60 x 30 in or 10' x 12'. A unit at the end serves both."""
    if len(sides := _sides(value)) != 2:
        raise ValueError(f"{value!r} is not a size such as 1.4 x 0.7")
    stated = re.match(rf"(?:{_NUMBER})\s*([a-z'\"]+)", sides[1])
    return length_m(sides[0], stated[1] if stated else default_unit), length_m(sides[1], default_unit)


def areas_in(text: str) -> list[float]:
    """Each area that a note on a drawing states with its unit, in m²."""
    return [
        float(re.sub(r"\D", "", whole) + part.replace(",", ".")) * METRES_PER_UNIT[area_unit(name) or "m"] ** 2
        for whole, part, name in _AREA.findall(tidied(text))
    ]


def area_m2(value: object) -> float:
    """An area such as 12, 12 m² or 130 sf, or two sides."""
    if len(_sides(value)) > 1:
        return math.prod(sides_m(value))
    found = re.fullmatch(rf"({_NUMBER})\s*(\D.*)?", tidied(value))
    stated = found and (area_unit(found[2]) or _SPELLINGS.get(found[2]) if found[2] else "m")
    if not found or not stated:
        raise ValueError(f"{value!r} is not an area such as 12 m2, 130 sf or 3 x 4")
    if re.search(r"\d", re.sub(r"(m|ft)\^?2", "", found[2] or "")):
        raise ValueError(f"{value!r} holds more than one figure. Give one area, such as 12 m2.")
    return number(found[1]) * METRES_PER_UNIT[stated] ** 2
