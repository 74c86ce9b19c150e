"""From the many ways to hold a picture to pixels that the runtime reads."""

from __future__ import annotations

import io
import mmap
import os
import sys
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ocrc import _native
from ocrc._errors import PictureError
from ocrc._options import ReadOptions

if TYPE_CHECKING:
    import PIL.Image


class Array(Protocol):
    @property
    def shape(self) -> Any: ...


class PillowImage(Protocol):
    def getbands(self) -> tuple[str, ...]: ...


class ReadableFile(Protocol):
    def read(self) -> bytes: ...


Path: TypeAlias = str | os.PathLike[str]
Picture: TypeAlias = Path | bytes | bytearray | ReadableFile | PillowImage | Array
"""A path, the bytes of a file, an open binary file, a PIL image, or an array such as NumPy's."""


def path_of(picture: object) -> str | None:
    if isinstance(picture, str):
        return picture
    return os.fsdecode(picture.__fspath__()) if hasattr(picture, "__fspath__") else None


def is_borrowed(picture: object) -> bool:
    """Whether it is a view of memory that its owner may close, such as a shared one."""
    while (base := getattr(picture, "base", None)) is not None:
        picture = base
    return isinstance(picture, (memoryview, mmap.mmap))


def open_picture(
    picture: Picture, dpi: float | None, bgr: bool, copy: bool = False
) -> _native.File | _native.Image:
    """With `copy`, what is returned stays the same if `picture` changes."""
    if (path := path_of(picture)) is not None:
        return _native.File.from_path(path, dpi)
    if isinstance(picture, bytes | bytearray | mmap.mmap) or (
        isinstance(picture, memoryview) and picture.ndim == 1
    ):
        return _native.File.from_bytes(bytes(picture), "the bytes", dpi)
    pillow = sys.modules.get("PIL.Image")
    if pillow is not None and isinstance(picture, pillow.Image):
        return from_pillow(picture, copy)
    if hasattr(picture, "read"):
        label = name_of(picture) or "the open file"
        return _native.File.from_bytes(content_of(picture, label), label, dpi)
    return _native.Image.from_array(picture, bgr, True, copy)


def name_of(file: object) -> str:
    """What an open file was opened by, if that was a path."""
    name = getattr(file, "name", None)
    return os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else ""


def content_of(file: Any, label: str) -> bytes:
    """From its start, since one that has just been written stands at its end."""
    if isinstance(file, io.TextIOBase):
        raise TypeError(f'{label} is open as text. Open it with "rb".')
    try:
        if not (hasattr(file, "seekable") and file.seekable()):
            return bytes(file.read())
        position = file.tell()
        file.seek(0)
        content = bytes(file.read())
        file.seek(position)
    except OSError as error:
        raise PictureError(f'{label} cannot be read: {error}.\n  Open it with "rb".') from None
    return content


class PdfPage:
    """It is drawn only for a format that shows it, since its own text needs no pixels."""

    def __init__(self, file: _native.File, index: int) -> None:
        self.file, self.index = file, index


Source: TypeAlias = _native.Image | PdfPage


def open_page(
    picture: Picture, page: int | None, options: ReadOptions, copy: bool = False
) -> Source:
    source = open_picture(picture, options.get("dpi"), options.get("bgr", False), copy)
    count = source.page_count if isinstance(source, _native.File) else 1
    if page is None and count > 1:
        raise ValueError(f"the file has {count} pages. Give page=, or use read_many.")
    if page is not None and not 1 <= page <= count:
        raise ValueError(f"there is no page {page}. The pages are 1 to {count}.")
    if isinstance(source, _native.Image):
        return source
    if page is None:
        source.check_whole()
    index = (page or 1) - 1
    return PdfPage(source, index) if source.is_pdf else source.decode(index)


def pixels_of(source: Source) -> _native.Image:
    return source.file.decode(source.index) if isinstance(source, PdfPage) else source


def read_source(
    engine: _native.Engine, source: Source, choices: _native.Choices
) -> _native.Reading:
    if isinstance(source, PdfPage):
        return _native.read_page(engine, source.file, source.index, choices)
    return _native.read(engine, source, choices)


def load_image(
    picture: Picture, page: int | None, options: ReadOptions, copy: bool = False
) -> _native.Image:
    try:
        return pixels_of(open_page(picture, page, options, copy))
    except PictureError as error:
        raise located(error, 0, path_of(picture), page) from None


def located(error: PictureError, index: int, file: str | None, number: int | None) -> PictureError:
    error.index, error.file, error.number = index, file, number
    return error


def from_pillow(image: PIL.Image.Image, copy: bool) -> _native.Image:
    try:
        image.load()
    except (OSError, SyntaxError) as error:
        raise PictureError(f"PIL cannot decode the picture: {error}.\n  Copy it again.") from None
    if image.mode == "F":
        raise TypeError("a PIL image of mode F has no known range. Scale it and convert it to L.")
    if image.mode.startswith("I"):
        deep = image.convert("I;16") if image.mode == "I" else image
        return from_rows(deep, deep.tobytes("raw", "I;16N"), "H", alpha=False)

    alpha = image.has_transparency_data
    if alpha and image.mode != "RGBA":
        image = (image.convert("LA") if image.mode == "La" else image).convert("RGBA")
    elif image.mode not in ("L", "RGB", "RGBA", "RGBX"):
        image = image.convert("L" if image.mode == "1" else "RGB")

    # Pillow lends only pixels that are its own, and in one block.
    if hasattr(image, "__arrow_c_array__") and not image.readonly and all(image.size):
        try:
            _, array = image.__arrow_c_array__()
        except ValueError:
            pass
        else:
            return _native.Image.from_arrow(array, image.width, image.height, alpha, copy)
    return from_rows(image, image.tobytes(), "B", alpha)


def from_rows(image: PIL.Image.Image, rows: bytes, sample: Any, alpha: bool) -> _native.Image:
    import numpy as np  # only now, since it takes longer to load than all of ocrc

    array = np.frombuffer(rows, sample).reshape(image.height, image.width, len(image.getbands()))
    return _native.Image.from_array(array, False, alpha, False)
