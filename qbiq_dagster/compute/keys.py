"""The names of files in a store."""


def check_key(key: str) -> str:
    if "\\" in key or any(part in ("", ".", "..") for part in key.split("/")):
        raise ValueError(f"{key!r} is not a path inside the store.")
    return key
