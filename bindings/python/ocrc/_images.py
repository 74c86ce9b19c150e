"""From the many ways to hold a picture to pixels that the runtime reads."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ocrc import _native

if TYPE_CHECKING:
    import PIL.Image


class Array(Protocol):
    @property
    def shape(self) -> Any: ...


class PillowImage(Protocol):
    def getbands(self) -> tuple[str, ...]: ...


Path: TypeAlias = str | os.PathLike[str]
Picture: TypeAlias = Path | bytes | bytearray | PillowImage | Array
"""A path, the bytes of a file, a PIL image, or an array such as NumPy's."""


def path_of(picture: Picture) -> str | None:
    if isinstance(picture, str):
        return picture
    return os.fsdecode(picture.__fspath__()) if hasattr(picture, "__fspath__") else None


def open_picture(
    picture: Picture, dpi: float | None, bgr: bool, copy: bool = False
) -> _native.File | _native.Image:
    """With `copy`, what is returned stays the same if `picture` changes."""
    if (path := path_of(picture)) is not None:
        return _native.File(path, dpi)
    if isinstance(picture, bytes | bytearray) or (
        isinstance(picture, memoryview) and picture.ndim == 1
    ):
        return _native.File(bytes(picture), dpi)
    pillow = sys.modules.get("PIL.Image")
    if pillow is not None and isinstance(picture, pillow.Image):
        return from_pillow(picture, copy)
    return _native.Image.from_array(picture, bgr, True, copy)


def from_pillow(image: PIL.Image.Image, copy: bool) -> _native.Image:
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

    image.load()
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
