"""The kinds of TIFF that Pillow does not write."""

import struct

import numpy as np

KIND, PHOTOMETRIC, SUB_DIRECTORY = 254, 262, 330


def grey_page(picture, bits=8, white_is_zero=False, tags=(), order="<"):
    """A page for `tiff`: its pixels and its tags."""
    levels = np.asarray(picture.convert("L")).astype(np.uint32) * ((1 << bits) - 1)
    samples = (levels + 127) // 255
    if white_is_zero:
        samples = (1 << bits) - 1 - samples
    if bits == 16:
        rows = samples.astype(f"{order}u2")
    else:
        unpacked = np.unpackbits(samples.astype(np.uint8)[..., None], axis=2)[..., 8 - bits :]
        rows = np.packbits(unpacked.reshape(picture.height, -1), axis=1)
    fields = {256: picture.width, 257: picture.height, 258: bits, 278: picture.height}
    return rows.tobytes(), fields | {PHOTOMETRIC: int(not white_is_zero)} | dict(tags)


def tiff(pages, order="<", big=False):
    offset, count = ("Q", "Q") if big else ("I", "H")
    size = struct.calcsize(offset)
    content = bytearray(b"II" if order == "<" else b"MM")
    content += struct.pack(f"{order}HHH", 43, 8, 0) if big else struct.pack(f"{order}H", 42)
    for pixels, tags in pages:
        fields = sorted((tags | {273: len(content) + size, 279: len(pixels)}).items())
        pixels += bytes(len(pixels) % 2)
        content += struct.pack(order + offset, len(content) + size + len(pixels)) + pixels
        content += struct.pack(order + count, len(fields))
        for tag, value in fields:
            content += struct.pack(f"{order}HH{offset}I{size - 4}x", tag, 4, 1, value)
    return bytes(content + bytes(size))
