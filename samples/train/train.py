# mypy: disable-error-code="import-not-found,no-untyped-call"
"""Trains DET, REC and CLS on text that it renders, and writes them as ONNX for ocrc."""

import argparse
import itertools
import multiprocessing
import sys
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from corpus import LATIN, make_text
from export import CLS_WIDTH, export
from fitting import Batch, batches, best_device, fit
from networks import Cls, Det, Network, Rec
from pictures import lines, pages
from typesetter import Font, Typesetter, draw_font

PROCESSES = multiprocessing.get_context("fork")  # so that none imports PyTorch again
TIME_SHARES = {"det": 1, "rec": 1, "cls": 0.3}  # of --seconds; they run side by side


def task(role: str, setter: Typesetter, size: int) -> tuple[Network, Iterator[Batch]]:
    parts = max(size // 32, 1)

    def of_lines(width: int, turned_share: float, size: int = size) -> Iterator[Batch]:
        return batches(lambda count: lines(setter, count, width, turned_share), size, parts)

    if role == "det":
        return Det(), batches(lambda count: pages(setter, count, 320), max(size // 8, 1), 1)
    if role == "cls":
        return Cls(), of_lines(CLS_WIDTH, 0.5, size // 3 + 1)
    in_turn = itertools.cycle([of_lines(320, 0.03)] * 7 + [of_lines(80, 0.03)])
    return Rec(setter.space + 1), map(next, in_turn)


def train(role: str, fonts: list[Font], text: str, options: argparse.Namespace) -> None:
    device = best_device()
    on_gpu = device.type == "cuda"
    torch.set_num_threads(max(torch.get_num_threads() // len(TIME_SHARES), 1))
    with device:
        setter = Typesetter(fonts, options.alphabet, text)
        network, data = task(role, setter, options.batch or (384 if on_gpu else 24))
    if options.resume:
        network.load_state_dict(torch.load(options.resume / f"{role}.pt"))
    fit(role, network, data, options.seconds * TIME_SHARES[role])
    torch.save(network.cpu().state_dict(), options.output / f"{role}.pt")
    export(network, role, options.alphabet, options.output / f"{role}.onnx")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--fonts", type=Path, nargs="+", required=True, help="TrueType or OpenType files")
    add("--words", type=Path, nargs="+", default=[], help="UTF-8 files, with an entry a line")
    add("--alphabet", default=LATIN, help="the characters to read [printed Latin]")
    add("--seconds", type=float, default=200, help="how long to train [200]")
    add("--batch", type=int, help="lines in a step [384 on a GPU, else 24]")
    add("--resume", type=Path, help="start from the output of a run with the same alphabet")
    add("-o", "--output", type=Path, required=True, help="a folder for the ONNX and .pt files")
    options = parser.parse_args()
    characters = "".join(unicodedata.normalize("NFC", options.alphabet).split())
    options.alphabet = "".join(dict.fromkeys(characters))
    if not options.alphabet or options.seconds <= 0:
        parser.error("--alphabet needs a character, and --seconds must be over 0")
    return options


def read_words(file: Path) -> list[str]:
    try:
        words = unicodedata.normalize("NFC", file.read_text(encoding="utf-8-sig")).split()
    except UnicodeDecodeError as error:
        raise ValueError(f"{file} is not UTF-8. Save it again in that encoding.") from error
    if not words:
        raise ValueError(f"{file} holds no words. Leave it out of --words.")
    return words


def prepare(options: argparse.Namespace) -> tuple[list[Font], str]:
    word_lists = [read_words(file) for file in options.words]
    with PROCESSES.Pool() as pool:
        fonts = pool.map(partial(draw_font, alphabet=options.alphabet), options.fonts)
        drawn = np.any([font.glyphs.any((1, 2)) for font in fonts], axis=0)
        if missing := "".join(c for i, c in enumerate(options.alphabet, 1) if not drawn[i]):
            raise ValueError(f"no font has {missing}. Add one that does, or change --alphabet.")
        phrases = min(1000 + int(200 * options.seconds), 200_000)
        write = partial(make_text, word_lists, options.alphabet, phrases)
        return fonts, " ".join(pool.map(write, range(8)))


def main() -> None:
    options = parse_options()
    try:
        fonts, text = prepare(options)
        options.output.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")

    trainers = [
        PROCESSES.Process(target=train, args=(role, fonts, text, options)) for role in TIME_SHARES
    ]
    for trainer in trainers:
        trainer.start()
    for trainer in trainers:
        trainer.join()
    sys.exit(any(trainer.exitcode for trainer in trainers))


if __name__ == "__main__":
    main()
