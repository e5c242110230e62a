"""The cache on disk: bytes under a key. An entry that is damaged or misplaced counts as absent."""

import contextlib
import hashlib
import importlib.util
import os
import re
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import xdsl_pir
from xdsl_pir.ops.errors import PirError

from .files import write_atomically
from .staging import lock

_MOST_CACHED_BYTES = 256 << 20
_DIGEST_BYTES = 32
_LONGEST_WAIT_SECONDS = 60
_ENTRY = re.compile(r"[0-9a-f]{64}\.(code|outline|variant)")

_COMPILER_FOLDERS = ("ops", "dialects", "passes", "formats", "interpreter")
_LIBRARIES = ("xdsl", "numpy", "ml_dtypes", "llvmlite")
_HARMLESS_SETTINGS = ("XDSL_PIR_CACHE", "XDSL_PIR_COMPILE", "XDSL_PIR_EAGER", "XDSL_PIR_THREADS")


def key_of(kind: str, *parts: object) -> str:
    """The name of an entry. Each part must have a `repr` that is the same in every process."""
    return f"{hashlib.sha256(repr(parts).encode(errors='replace')).hexdigest()}.{kind}"


def installation() -> str:
    """All but the program that what we make of it depends on: our source, and our settings."""
    ours = (name for name in os.environ if name.startswith("XDSL_PIR_"))
    settings = [(name, os.environ[name]) for name in sorted(ours) if name not in _HARMLESS_SETTINGS]
    return f"{_source_digest()} {settings}"


def is_source_unchanged() -> bool:
    """Modules load late, so after an edit this process may be running a mixture."""
    try:
        changes = [os.stat(file).st_mtime for file in _source_files()]
    except OSError:
        return False
    now = time.time()
    return not any(xdsl_pir._IMPORTED_AT < change <= now for change in changes)


@cache
def _source_digest() -> str:
    """By content, since a container's image does not keep the times of its files exactly."""
    digest = hashlib.sha256(repr((sys.version, _library_versions())).encode())
    for file in _source_files():
        with contextlib.suppress(OSError), open(file, "rb", 0) as stream:
            digest.update(stream.read())
    return digest.hexdigest()


@cache
def _source_files() -> list[str]:
    found = []
    for name in _COMPILER_FOLDERS:
        spec = importlib.util.find_spec(f"xdsl_pir.{name}")
        for top in (spec and spec.submodule_search_locations) or ():
            for home, below, files in os.walk(top):
                below[:] = sorted(each for each in below if each != "__pycache__")
                found += [f"{home}/{x}" for x in sorted(files) if x.endswith((".py", ".yaml"))]
    return found


def _library_versions() -> list[str]:
    """The names of their metadata's folders. `importlib.metadata` is slow to import."""
    origins = (getattr(importlib.util.find_spec(name), "origin", None) for name in _LIBRARIES)
    prefixes, found = tuple(f"{name}-" for name in _LIBRARIES), list[str]()
    for folder in {Path(origin).parent.parent for origin in origins if origin}:
        with contextlib.suppress(OSError):
            found += [name for name in os.listdir(folder) if name.startswith(prefixes)]
    return sorted(found)


def folder() -> Path | None:
    """None if the cache is off, or if another user could put code into it."""
    if (chosen := os.environ.get("XDSL_PIR_CACHE")) is None:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        chosen = os.path.join(home, "xdsl-pir")
    if not chosen:
        return None
    with contextlib.suppress(OSError):
        os.makedirs(chosen, mode=0o700, exist_ok=True)
        if _is_ours_alone(os.stat(chosen)):
            return Path(chosen)
    return None


def _is_ours_alone(status: os.stat_result) -> bool:
    if not hasattr(os, "getuid"):
        return True
    return status.st_uid in (os.getuid(), 0) and not status.st_mode & 0o022


def _digest(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def read(key: str) -> bytes | None:
    if (home := folder()) is None or not os.path.isfile(home / key):  # A pipe would never end.
        return None
    try:
        with open(home / key, "rb") as stream:
            if os.fstat(stream.fileno()).st_size > _MOST_CACHED_BYTES:
                return None
            digest, content = stream.read(_DIGEST_BYTES), stream.read()
    except OSError:
        return None
    return content if digest == _digest(key, content) else None


def write(key: str, content: bytes) -> None:
    """A cache that cannot be written to only costs time."""
    if (home := folder()) is None:
        return
    with contextlib.suppress(OSError, PirError):
        if os.path.islink(path := home / key) or (path.exists() and not path.is_file()):
            path.unlink()
        stored = _digest(key, content) + content
        write_atomically(path, lambda stream: stream.write(stored))
        if key.startswith("0"):  # One write in sixteen pays for the listing.
            _drop_oldest(home)


@contextlib.contextmanager
def one_at_a_time(key: str) -> Iterator[None]:
    """Waits, though not for ever, until no other process is at work under this key.

    Keys share a few files to lock, so that none is ever left over."""
    with contextlib.ExitStack() as files:
        with contextlib.suppress(OSError):
            if (home := folder()) is not None:
                stream = files.enter_context(open(home / f"{key[:2]}.lock", "ab"))
                deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
                while lock(stream.fileno(), exclusive=True, wait=False) is False:
                    if time.monotonic() > deadline:
                        break
                    time.sleep(0.05)
        yield


def _drop_oldest(home: Path) -> None:
    files = [(path.stat(), path) for path in home.iterdir() if _ENTRY.fullmatch(path.name)]
    total = 0
    for status, path in sorted(files, key=lambda pair: -pair[0].st_mtime):
        if (total := total + status.st_size) > _MOST_CACHED_BYTES:
            path.unlink()
