"""Markdown leaves out a figure's labels, so a picture's own text must not pass for those."""

import numpy as np
import pytest
from hard_pictures.dice import SANS, Dice
from PIL import Image

SENTENCES = [
    "The ferry leaves the harbour every hour in the summer months.",
    "A sign over the gate shows where to wait for the next one.",
]


@pytest.mark.parametrize(("beside", "is_label"), [(["Open daily"], False), (SENTENCES, True)])
def test_a_sign_in_a_photo_is_a_label_only_beside_sentences(ocrc, compiled, beside, is_label):
    dice = Dice("photo")
    font, sheet = dice.font(SANS, 20, 20), dice.sheet(760, 620)
    blotches = np.random.default_rng(0).integers(20, 110, (6, 8, 3), np.uint8)
    sheet.picture.paste(Image.fromarray(blotches).resize((440, 330)), (60, 200))
    sheet.draw.rectangle((220, 340, 340, 380), sheet.paper)
    sheet.write(280, 360, "Gate North", font, "mm")
    for index, text in enumerate(beside):
        sheet.write(60, 110 + 30 * index, text, font)
    sheet.picture.save("photo.png")
    plan = compiled("pp-ocrv6-tiny", "--target", "cpu")
    read = "read", "--plan", plan, "--device", "cpu", "photo.png"
    assert "Gate North" in ocrc(*read).stdout
    assert ("Gate North" not in ocrc(*read, "--format", "markdown").stdout) == is_label
