"""Changes to a plan file under a right checksum, as docs/internals/plan-format.md defines it."""

import struct
from pathlib import Path


def checksum(body):
    def mix(state, word):
        product = (state ^ word) * 0x9E3779B97F4A7C15 % 2**64
        return product ^ product >> 29

    whole = len(body) // 64 * 64
    lanes = range(1, 9)
    for words in struct.iter_unpack("<8Q", body[:whole]):
        lanes = list(map(mix, lanes, words))
    result = len(body)
    for word in [*lanes, *body[whole:]]:
        result = mix(result, word)
    return result


def body_of(plan):
    return bytearray(Path(plan).read_bytes()[:-8])


def save_sealed(path, body):
    Path(path).write_bytes(body + struct.pack("<Q", checksum(body)))
    return path


def place_of_root_field(body, index):
    (root,) = struct.unpack_from("<I", body)
    (back,) = struct.unpack_from("<i", body, root)
    return root + struct.unpack_from("<H", body, root - back + 4 + 2 * index)[0]
