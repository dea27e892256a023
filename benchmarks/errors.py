"""Errors that a user can mend, shown as one message with no traceback."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class UserError(ValueError):
    """Bad input. The message names the cause."""


class Unavailable(UserError):
    """A dataset cannot be had here. The message says why, and how to supply it."""


def unknown(kind: str, name: str, known: Iterable[str]) -> UserError:
    """The error for a name that is not among `known`, suggesting the nearest."""
    choices = sorted(known)
    nearest = difflib.get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return UserError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")


def in_one_line(error: BaseException) -> str:
    """What went wrong in a user's code or ours, as a sentence. Its log has the rest."""
    if isinstance(error, SystemExit):
        return f"It called sys.exit({'' if error.code is None else repr(error.code)})."
    if type(error).__name__ == "BdbQuit":
        return "It stopped at a breakpoint. To work there, add --debug."
    text = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
    line = text.strip().partition("\n")[0].rstrip(": ")
    return line if line.endswith((".", "?")) else f"{line}."


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the process with one message for what a user can mend, such as bad input or a full disk."""
    try:
        yield
    except (UserError, OSError) as error:
        raise SystemExit(f"Error: {error}") from None
