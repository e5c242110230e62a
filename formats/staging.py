"""The hidden file that a save writes first, and renames when it is whole.

A killed save leaves its file behind, and the next save into that folder removes it. A live writer
is told from a dead one by its lock on the file, which the system drops when a process ends.
"""

import os
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

Writer: TypeAlias = Callable[[BinaryIO], object]

_SUFFIX = ".pir-tmp"
_LONGEST_NAME_BYTES = 200
_SECONDS_UNTIL_STALE = 600
"""Where there are no locks, a file that was not written to for so long counts as abandoned."""
_ENTRIES_PER_SAVE = 1000
_saves_until_sweep: dict[Path, int] = {}
"""A large folder is listed only now and then, or filling it would take quadratic time."""


def lock(descriptor: int, *, exclusive: bool, wait: bool = True) -> bool | None:
    """Whether it was got, or None if the system or the file system has no such locks."""
    try:
        import fcntl

        kind = fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH
        fcntl.flock(descriptor, kind if wait else kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except (ImportError, OSError):
        return None
    return True


@contextmanager
def staged(path: Path, write: Writer) -> Iterator[Path]:
    """A file beside `path` with the new content. It is removed at the end, unless renamed."""
    _remove_abandoned(path)
    with ExitStack() as cleanup:
        while True:
            temporary = path.with_name(f".{_short_name(path)}.{secrets.token_hex(4)}{_SUFFIX}")
            with open(temporary, "xb") as stream:
                cleanup.callback(temporary.unlink, missing_ok=True)
                if lock(stream.fileno(), exclusive=True):
                    # The lock outlives the stream, which Windows must close before a rename.
                    cleanup.callback(os.close, os.dup(stream.fileno()))
                if not temporary.exists():
                    continue  # Another save took it for abandoned, before it was locked.
                write(stream)
                stream.flush()
                os.fsync(stream.fileno())
                break
        with suppress(OSError):
            os.chmod(temporary, path.stat().st_mode)
        yield temporary


def _short_name(path: Path) -> str:
    return os.fsencode(path.name)[:_LONGEST_NAME_BYTES].decode(errors="ignore")


def _remove_abandoned(path: Path) -> None:
    folder = path.parent
    if waits := _saves_until_sweep.pop(folder, 0):
        _saves_until_sweep[folder] = waits - 1
        return
    try:
        names = os.listdir(folder)
    except OSError:
        return
    if len(names) > _ENTRIES_PER_SAVE:
        _saves_until_sweep[folder] = len(names) // _ENTRIES_PER_SAVE
    # Release 0.1 ended them in `.tmp`. So do other programs, so there the name must match too.
    ours = re.compile(
        rf"\..*\.[0-9a-f]{{8}}{re.escape(_SUFFIX)}|\.{re.escape(path.name[:100])}\.[0-9a-f]{{8}}\.tmp",
        re.DOTALL,
    )
    for name in filter(ours.fullmatch, names):
        with suppress(OSError):
            _remove_if_abandoned(folder / name)


def _remove_if_abandoned(file: Path) -> None:
    if not file.is_file():
        return
    with open(file, "rb") as stream:
        if is_free := lock(stream.fileno(), exclusive=False, wait=False):
            file.unlink()  # Under the lock, so that a writer who waits for it sees the loss.
    if is_free is None and time.time() - file.stat().st_mtime > _SECONDS_UNTIL_STALE:
        file.unlink()
