# mypy: disable-error-code="import-not-found,no-untyped-call"
"""Trains the classifier of scripts, and small recognisers, on the words of draw_words.py."""

import argparse
import itertools
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from export import export
from fitting import Batch, batches, best_device, fit
from networks import Network, Rec, Script
from pictures import FOR_SCRIPTS, lines
from script_texts import CLASSES
from word_setter import Drawn, SpelledWordSetter, WordSetter

SIGNS = "0123456789.,:-/%!"
RUSSIAN = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
RECOGNISERS = {
    "cyrillic": ("Cyrl", SIGNS + "?()" + RUSSIAN + RUSSIAN.upper()),
    "arabic": ("Arab", SIGNS + "،؟ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"),
}


def task(name: str, drawn: Drawn, size: int) -> tuple[Network, Iterator[Batch]]:
    parts = min(max(size // 128, 1), 4)
    if name in RECOGNISERS:
        speller = SpelledWordSetter(drawn, *RECOGNISERS[name])
        make = partial(lines, speller, width=320, turned_share=0.03)
        return Rec(speller.space + 1, small=True), batches(make, size // 4, parts)
    # A page in a script that REC lacks cannot be turned upright by REC's scores.
    make = partial(lines, WordSetter(drawn), turned_share=0.12, view=FOR_SCRIPTS)
    short, middling, long = (batches(partial(make, width=w), size, parts) for w in (144, 288, 576))
    return Script(len(CLASSES)), map(next, itertools.cycle([short, middling, long, middling]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("words", type=Path, help="the output of draw_words.py")
    add("--networks", nargs="+", choices=["script", *RECOGNISERS], default=["script"])
    add("--seconds", type=float, default=200, help="how long to train each [200]")
    add("--batch", type=int, help="lines in a step [1536 on a GPU, else 24]")
    add("--resume", type=Path, help="start from the output of an earlier run")
    add("-o", "--output", type=Path, required=True, help="a folder for the ONNX and .pt files")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    drawn, device = dict(np.load(options.words)), best_device()
    for name in options.networks:
        with device:
            network, data = task(name, drawn, options.batch or (24, 1536)[device.type == "cuda"])
        if options.resume:
            network.load_state_dict(torch.load(options.resume / f"{name}.pt"))
        fit(name, network, data, options.seconds)
        torch.save(network.cpu().state_dict(), options.output / f"{name}.pt")
        role, alphabet = ("rec", RECOGNISERS[name][1]) if name in RECOGNISERS else ("script", "")
        export(network, role, alphabet, options.output / f"{name}.onnx")


if __name__ == "__main__":
    main()
