"""Changes to a plan file under a right checksum, as docs/internals/plan-format.md defines it."""

import re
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


def follow(body, place):
    return place + struct.unpack_from("<I", body, place)[0]


def place_of_field(body, table, index):
    (back,) = struct.unpack_from("<i", body, table)
    return table + struct.unpack_from("<H", body, table - back + 4 + 2 * index)[0]


def place_of_root_field(body, index):
    return place_of_field(body, follow(body, 0), index)


def bytes_at(body, field):
    vector = follow(body, field)
    return bytes(body[vector + 4 :][: struct.unpack_from("<I", body, vector)[0]])


def replace_bytes_at(body, field, content):
    struct.pack_into("<I", body, field, len(body) - field)
    body += struct.pack("<I", len(content)) + content + bytes((4 - len(content)) % 8)


def numbers_in(content):
    return [
        sum((byte & 0x7F) << 7 * i for i, byte in enumerate(number))
        for number in re.findall(b"[\x80-\xff]*[\x00-\x7f]", content)
    ]


def as_varints(numbers):
    content = bytearray()
    for number in numbers:
        shifts = range(0, max(number.bit_length(), 1), 7)
        content += bytes(number >> shift & 0x7F | 0x80 * (shift != shifts[-1]) for shift in shifts)
    return bytes(content)


class PackedKernel:
    """A pipeline of the first variant, as in schemas/packed_spirv.h. Changes go into `body`."""

    LITERAL, INSTRUCTION, RECENT_ID, SLOT = range(4)

    def __init__(self, body, index):
        def element(field, i):
            return follow(body, follow(body, field) + 4 + 4 * i)

        variant = element(place_of_root_field(body, 4), 0)
        pipeline = element(place_of_field(body, variant, 3), index)
        packed = follow(body, place_of_field(body, pipeline, 5))
        self.body = body
        self.passages_field, self.words_field = (place_of_field(body, packed, i) for i in (0, 1))
        self.code_field, self.slots_field = (place_of_root_field(body, i) for i in (7, 8))

    def tokens(self):
        """Pairs of a kind and a value."""
        code = bytes_at(self.body, self.code_field)
        bounds = numbers_in(bytes_at(self.body, self.passages_field))
        passages = zip(bounds[::2], bounds[1::2], strict=True)
        content = b"".join(code[first : first + length] for first, length in passages)
        return [(token & 3, token >> 2) for token in numbers_in(content)]

    def set_passages(self, *numbers):
        replace_bytes_at(self.body, self.passages_field, as_varints(numbers))

    def set_tokens(self, tokens):
        code = bytes_at(self.body, self.code_field)
        added = as_varints(value << 2 | kind for kind, value in tokens)
        replace_bytes_at(self.body, self.code_field, code + added)
        self.set_passages(len(code), len(added))
