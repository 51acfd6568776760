"""Markdown tables, printed a row at a time."""


def row(*cells):
    texts = (f"{round(cell, 3):g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def head(*names):
    print()
    row(*names)
    print("|---|" + "--:|" * (len(names) - 1))
