"""The errors that users are expected to cause."""

from dataclasses import replace

from qbiq_dagster.model.finding import Finding


class InputError(Exception):
    """Bad input, or a question that only the user can answer. The command line shows it with exit status 2."""

    def __init__(self, problem: str | Finding) -> None:
        super().__init__(problem)
        self.finding = problem if isinstance(problem, Finding) else Finding("question", "bad_input", problem)

    def __str__(self) -> str:
        return self.finding.sentence

    def about(self, subject: object) -> "InputError":
        """The same error, headed by the file or the part of one that it concerns."""
        return InputError(replace(self.finding, sentence=f"{subject}: {self}"))


def question(
    code: str, sentence: str, setting: str | None = None, ids: tuple[str, ...] = (), guess: str | None = None
) -> InputError:
    return InputError(Finding("question", code, sentence, ids, setting=setting, guess=guess))
