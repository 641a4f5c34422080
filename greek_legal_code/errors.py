"""Errors that a user can put right. Each message is one sentence that names the place and the remedy."""

import importlib.util


class UserError(Exception):
    """Bad input, a bad option, or something missing from the machine."""


class TooLargeError(UserError):
    """Input past a stated limit."""


class NoColumnError(UserError):
    """A table without the column that was asked for."""


class StoppedError(Exception):
    """A run saved its state and stopped, because a signal asked it to."""


def require_extra(extra: str, *modules: str) -> None:
    """Name the install command when a module of an optional extra is absent."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise UserError(f'This needs {module}; install it from the checkout with: pip install ".[{extra}]"')


def require_neural() -> None:
    require_extra("neural", "torch", "transformers", "accelerate")


def first_line(error: BaseException) -> str:
    """A library's complaint, short enough to sit inside one of our sentences."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")[:200]
