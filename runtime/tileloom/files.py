"""Reading files with clear errors, and writing them all at once or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tileloom.errors import FileError

PathLike = str | os.PathLike[str]
MAX_FILE_BYTES = 256 * 2**20
ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def read_bytes(path: PathLike) -> bytes:
    try:
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            size = status.st_size
            if size <= MAX_FILE_BYTES:
                # A pipe or a device does not say how long it is, and may never end.
                data = file.read() if stat.S_ISREG(status.st_mode) else file.read(MAX_FILE_BYTES + 1)
                size = len(data)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        raise FileError(f"cannot read {path}: no file can have that name") from None
    if size > MAX_FILE_BYTES:
        raise FileError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB; split it")
    return data


def read_text(path: PathLike) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise FileError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def same_file(a: PathLike, b: PathLike) -> bool:
    """Whether both exist and are one file, under whichever names."""
    return os.path.exists(a) and os.path.exists(b) and os.path.samefile(a, b)


def check_writable(path: PathLike) -> None:
    """Refuse a path that writing would fail at, or a file that its owner has protected. Nothing is created."""
    target = Path(os.path.realpath(path))
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        pass
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None
    else:
        if not stat.S_ISREG(mode):
            raise FileError(f"cannot write {path}: it is not a plain file")
        # The mode is asked too, since an administrator has access to every file.
        if not (os.access(target, os.W_OK) and mode & ANYONE_WRITES):
            raise FileError(f"cannot write {path}: it is read-only; make it writable, or choose another name")

    folder = next((parent for parent in target.parents if os.path.exists(parent)), None)
    if folder is None or not folder.is_dir():
        raise FileError(f"cannot write {path}: {folder or target.anchor} is not a folder")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise FileError(f"cannot write {path}: you may not write in {folder}")
    for name in target.relative_to(folder).parts:
        # The system judges a name's length only in a folder that exists.
        try:
            (folder / name).lstat()
        except FileNotFoundError:
            pass
        except OSError as error:
            raise FileError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                scratch.chmod(stat.S_IMODE(target.stat().st_mode))
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None


def write_bytes(path: PathLike, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_text(path: PathLike, text: str) -> None:
    write_bytes(path, text.encode())


def write_together(files: dict[Path, bytes]) -> None:
    """No file takes its place until all are written, and the first takes its place last."""
    with ExitStack() as stack:
        for path, content in files.items():
            stack.enter_context(replacing(path)).write_bytes(content)
