"""Makes one call in another process, where it has a core to itself and a native crash harms nothing else."""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

Answer = TypeVar("Answer")


@contextmanager
def running_apart(
    call: Callable[[], Answer], instead: Callable[[], Answer] | None = None
) -> Iterator[Callable[[], Answer]]:
    """Gives a function that waits for the answer. The call must pickle, and must change nothing.

    If the process fails or is killed, `instead` answers. By default the call is made here, and raises as usual.
    """
    # Not multiprocessing, whose workers run the caller's script again, outlive a parent that is killed, and print a
    # traceback at Ctrl-C.
    with subprocess.Popen(
        [sys.executable, "-P", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    ) as process:

        def answer() -> Answer:
            assert process.stdout
            pickled = process.stdout.read()
            return (instead or call)() if process.wait() else pickle.loads(pickled)

        try:
            assert process.stdin
            with suppress(BrokenPipeError), process.stdin:
                pickle.dump(call, process.stdin)
            yield answer
        finally:
            process.kill()


if __name__ == "__main__":
    gc.disable()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # what a library prints is no part of the answer
    question = sys.stdin.buffer.read()  # all at once, or the caller would wait for the imports
    pickle.dump(pickle.loads(question)(), answers)
    answers.flush()
    os._exit(0)  # nothing is left to tidy, and the caller is waiting
