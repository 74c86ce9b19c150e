"""The built-in model, on font families that it was not trained on."""

import io

import numpy as np
import pytest
from debian_fonts import debian_fonts
from harness import ROOT, text_of
from held_out_pages import REGULAR, STYLED, percent_right, render
from PIL import Image, ImageFilter, ImageOps

FEW_LINES = "Five dozen boxes of liquid wax were left\nby the quay on 14/06/2031, at 7:45.\n"


@pytest.fixture(scope="module")
def fonts():
    return debian_fonts("held-out")


@pytest.fixture
def read(ocrc, compiled):
    plan = compiled("latin-mini", "--target", "portable")

    def read_pictures(pictures):
        names = [f"{index}.png" for index in range(len(pictures))]
        for name, picture in zip(names, pictures, strict=True):
            picture.save(name)
        return [text_of(page) for page in ocrc.pages("--plan", plan, *names)]

    return read_pictures


def test_its_files_take_at_most_2_mb():
    assert 0 < sum(file.stat().st_size for file in ROOT.glob("models/latin-mini/*")) <= 2_000_000


def test_99_percent_of_characters_are_right_in_unseen_families(read, fonts):
    assert percent_right(read([render(fonts[name], 16) for name in REGULAR])) >= 99


@pytest.mark.full
@pytest.mark.parametrize("size", [12, 16, 24, 40])
def test_other_styles_and_sizes_are_read(read, fonts, size):
    right = percent_right(read([render(fonts[name], size) for name in REGULAR + STYLED]))
    print(f"{size} pixels to the em: {right:.2f}%")
    assert right >= 99


@pytest.mark.full
def test_99_percent_are_right_in_a_text_that_shaped_no_setting(read, fonts):
    rows = [" ".join(row.split()) for row in (ROOT / "LICENSE").read_text().splitlines()]
    rows = [row + "\n" for row in rows if row]
    scores = []
    for index, name in enumerate(REGULAR + STYLED):
        text = "".join(rows[9 * index :][:9])
        scores.append(percent_right(read([render(fonts[name], 16, text)]), text))
    print(f"mean {np.mean(scores):.2f}%, worst page {min(scores):.2f}%")
    assert np.mean(scores) >= 99


def test_worn_and_turned_pages_are_read(read, fonts):
    font = fonts["PTF55F.ttf"]
    page = render(font, 22, FEW_LINES)
    page.save(jpeg := io.BytesIO(), "JPEG", quality=20)
    noise = np.random.default_rng(0).normal(40, 20, (page.height, page.width, 1))
    pictures = {
        "light on dark": render(font, 22, FEW_LINES, "white", "#202030"),
        "red on blue": render(font, 22, FEW_LINES, "#c02020", "#70c0f0"),
        "blurred": page.filter(ImageFilter.GaussianBlur(1.2)),
        "JPEG": Image.open(jpeg),
        "noisy": Image.fromarray((0.7 * np.asarray(page) + noise).clip(0, 255).astype("uint8")),
    }
    for degrees in (15, 90, 180, 270):
        pictures[degrees] = page.rotate(degrees, Image.BICUBIC, expand=True, fillcolor="white")
    readings = dict(zip(pictures, read(list(pictures.values())), strict=True))
    assert {k: text for k, text in readings.items() if percent_right([text], FEW_LINES) < 97} == {}


@pytest.mark.parametrize(
    ("words", "margin"), [(("Total", "69", "7"), 0.25), (("Total", "69", "quay"), 0)]
)
def test_one_word_crops_are_read(read, fonts, words, margin):
    cases = [(word, size) for word in words for size in (14, 40, 120)]
    crops = []
    for word, size in cases:
        picture = render(fonts["PTS55F.ttf"], size, word)
        ink = picture.crop(ImageOps.invert(picture).getbbox())
        crops.append(ImageOps.expand(ink, int(size * margin), "white"))
    assert read(crops) == [f"{word}\n" for word, _ in cases]
