"""A model's key, by name: from the environment, or else from the system keyring."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from autoreply.logs import keep_secret
from autoreply.phrases import BadInput, Problem
from autoreply.settings import is_key_name

SERVICE = "autoreply"

_loan: ContextVar[tuple[str | None, str]] = ContextVar("loan", default=(None, ""))


class NoKeyring(Problem):
    """There is none, as on a Linux without a desktop, or it is locked."""


def find(name: str) -> str | None:
    """The keyring may stop to ask the owner, so call this off the event loop."""
    lent_name, lent_key = _loan.get()
    key = lent_key if lent_key and lent_name == name else os.environ.get(name, "").strip()
    if not key:
        with suppress(NoKeyring):
            key = _stored(name) or ""
    keep_secret(key)
    return key or None


@contextmanager
def lent(name: str | None, key: str) -> Iterator[None]:
    """A key is tried before it is stored, so that a wrong one replaces nothing. No other task sees it."""
    loan = _loan.set((name, key))
    try:
        yield
    finally:
        _loan.reset(loan)


def is_stored(name: str) -> bool:
    with suppress(NoKeyring):
        return bool(_stored(name))
    return False


def store(name: str, key: str) -> None:
    import keyring

    check_name(name)
    if not is_well_formed(key := key.strip()):
        raise BadInput("key.malformed", name=name)
    keep_secret(key)
    with _using_keyring(name):
        keyring.set_password(SERVICE, name, key)


def remove(name: str) -> None:
    import keyring

    check_name(name)
    if _stored(name) is None:
        raise BadInput("key.not_stored", name=name)
    with _using_keyring(name):
        keyring.delete_password(SERVICE, name)


def is_well_formed(key: str) -> bool:
    """Anything else cannot go in a header, and the HTTP client's complaint would quote it."""
    return 0 < len(key) <= 4096 and all("!" <= character <= "~" for character in key)


def _stored(name: str) -> str | None:
    import keyring

    with _using_keyring(name):
        return keyring.get_password(SERVICE, name)


def check_name(name: str) -> None:
    if not is_key_name(name):
        raise BadInput("key.bad_name")  # without repeating it: it may be the key


@contextmanager
def _using_keyring(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each system's backend has errors of its own
        raise NoKeyring("key.no_keyring", name=name, error=type(error).__name__) from error
