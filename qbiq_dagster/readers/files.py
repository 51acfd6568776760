"""What every reader does before it parses: look the file over, and put its name on what goes wrong."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError

from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.readers.limits import MB
from qbiq_dagster.readers.sheets import SHEET_SUFFIXES

# How files begin that are often sent in place of a drawing.
_PICTURES = {
    b"%PDF": ("a PDF", ".pdf"),
    b"\x89PNG": ("an image", ".png"),
    b"\xff\xd8\xff": ("an image", ".jpg"),
    b"GIF8": ("an image", ".gif"),
}


@contextmanager
def naming(subject: Path | str) -> Iterator[None]:
    """Turn what is wrong with a file, or a part of one, into an InputError that names it."""
    try:
        yield
    except InputError as error:
        raise error.about(subject) from error
    except ValidationError as error:
        raise question("bad_value", f"{subject}: {_explain(error)}") from error
    except UnicodeDecodeError as error:
        raise question("not_utf8", f"{subject}: it is not UTF-8 text. Save it again as UTF-8.") from error
    except OSError as error:
        raise question("unreadable", f"{subject}: it cannot be read: {error.strerror or error}") from error


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    where = " > ".join(str(step) for step in first["loc"])
    return f"{where}: " * bool(where) + first["msg"].removeprefix("Value error, ")


def check_file(path: Path, suffixes: Sequence[str], most_bytes: int) -> None:
    with path.open("rb") as file:
        start = file.read(8)
    if not start:
        raise question("empty_file", "it is empty")
    allowed = ", ".join(suffixes)
    for signature, (what, suffix) in _PICTURES.items():
        if start.startswith(signature) and suffix in suffixes:
            if path.suffix.lower() not in SHEET_SUFFIXES:
                raise question("wrong_format", f"it is {what}. Rename it to end in {suffix}.")
        elif start.startswith(signature):
            raise question(
                "wrong_type", f"it is {what}, which cannot be read. Ask for the file that it was made from ({allowed})."
            )
    if path.suffix.lower() not in suffixes:
        raise question("wrong_type", f"this type of file cannot be read. Use one of: {allowed}.")
    if (size := path.stat().st_size) > most_bytes:
        raise question("too_large", f"it is {size / MB:,.1f} MB, over the limit of {most_bytes // MB} MB")


def unknown(what: str, word: object, known: Iterable[str]) -> str:
    """A message for a word that is not one of those known, with the nearest as a suggestion."""
    names = {name.lower(): name for name in known}
    nearest = get_close_matches(str(word).lower(), names, n=1)
    advice = f"Did you mean {names[nearest[0]]!r}?" if nearest else f"Use one of: {', '.join(names.values())}."
    return f"unknown {what} {word!r}. {advice}"
