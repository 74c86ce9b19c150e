"""What the real model makes of turned pages, odd sizes, limited alphabets and character boxes."""

from itertools import cycle, islice
from pathlib import Path

import pytest
from harness import text_of
from PIL import Image, ImageDraw, ImageFont

pytestmark = pytest.mark.full

EM = 20
MARGIN = 10
LINE_PITCH = 36
TURNS = [0, 90, 180, 270]
FONT = ImageFont.load_default(EM)
# The squares of chinese_glyphs.png, which was rendered in WenQuanYi Micro Hei.
CHINESE = "床前明月光疑是地上霜你好"
GLYPHS = Image.open(Path(__file__).with_name("chinese_glyphs.png"))


def advance(character):
    return EM if character in CHINESE else FONT.getlength(character)


def draw(page, character, left, top):
    if character in CHINESE:
        at = CHINESE.index(character) * EM
        page.paste(GLYPHS.crop((at, 0, at + EM, GLYPHS.height)), (round(left), top))
    else:
        ImageDraw.Draw(page).text((left, top), character, font=FONT)


def rows(*lines, margin=MARGIN):
    width = max(sum(map(advance, line)) for line in lines)
    height = LINE_PITCH * (len(lines) - 1) + GLYPHS.height
    page = Image.new("L", (round(width) + 2 * margin, height + 2 * margin), "white")
    for row, line in enumerate(lines):
        left = margin
        for character in line:
            draw(page, character, left, margin + LINE_PITCH * row)
            left += advance(character)
    return page


def columns(*lines):
    """The first is on the right."""
    page = Image.new("L", (40 * len(lines), 24 * len(lines[0]) + 2 * MARGIN), "white")
    for column, line in enumerate(reversed(lines)):
        for row, character in enumerate(line):
            draw(page, character, MARGIN + 40 * column, MARGIN + 24 * row)
    return page


def turned(page, degrees):
    return page.rotate(-degrees, expand=True)


def upright_bounds(span, page):
    """Left, top, right and bottom, in the page as it was before it was turned."""
    corners, width, height = span["box"], page["width"], page["height"]
    for _ in range(page["turn"] // 90):
        corners, width, height = [(y, width - x) for x, y in corners], height, width
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def characters_of(line):
    return [character for word in line["words"] for character in word["characters"]]


@pytest.fixture
def read(ocrc, tiny_plan):
    def read_all(pictures, *options):
        names = [f"{index}.png" for index in range(len(pictures))]
        for picture, name in zip(pictures, names, strict=True):
            picture.save(name)
        return ocrc.pages("--plan", tiny_plan, *options, *names)

    return read_all


def test_a_page_reads_the_same_however_it_is_turned(read):
    pages = [
        ["Harbour Bakery", "42", "Invoice 2847", "No"],
        ["床前明月光", "疑是地上霜", "你好"],
        ["1986 6009", "8800 1691", "906 19.60"],
        ["Hello"],
    ]
    results = read([turned(rows(*lines), turn) for lines in pages for turn in TURNS])
    assert [(text_of(page).splitlines(), page["turn"]) for page in results] == [
        (lines, turn) for lines in pages for turn in TURNS
    ]
    assert not any(line["vertical"] for page in results for line in page["lines"])


def test_a_number_stamped_sideways_is_one_line(read):
    stamp = Image.new("L", (18 * 8, 28), "white")
    for index, digit in enumerate("82250337"):
        draw(stamp, digit, 18 * index, 0)
    pages = [Image.new("L", (640, 220), "white") for _ in range(2)]
    for page, degrees in zip(pages, (90, 270), strict=True):
        page.paste(rows("Please return this form", "within thirty days"))
        page.paste(turned(stamp, degrees), (400, 20))
    assert all(len(page["lines"]) > 5 for page in read(pages, "--detect-only")), "DET breaks it"
    for page in read(pages):
        assert [line["text"].replace(" ", "") for line in page["lines"][2:]] == ["82250337"]


def test_a_tight_column_of_numbers_is_not_joined(read):
    numbers = ["10", "88", "69", "25", "11", "40"]
    page = Image.new("L", (640, 220), "white")
    for row, number in enumerate(numbers):
        for left, text in ((20, "Item of the order"), (300, number)):
            ImageDraw.Draw(page).text((left, 20 + 21 * row), text, font=FONT)
    assert [line for line in text_of(read([page])[0]).split() if line.isdigit()] == numbers


def test_short_upright_crops_are_not_turned(read):
    texts = ["69", "44", "NO", "6", "906", "1691"]
    results = read([rows(text, margin=3) for text in texts])
    assert [(text_of(page).strip(), page["turn"]) for page in results] == [(t, 0) for t in texts]


def test_columns_of_chinese_are_not_a_turned_page(read):
    lines = ["床前明月光", "疑是地上霜"]
    results = read([turned(columns(*lines), turn) for turn in TURNS[:3]], "--characters")
    assert [page["turn"] for page in results] == TURNS[:3]
    for page in results:
        assert [(line["text"], line["vertical"]) for line in page["lines"]] == [
            (line, True) for line in lines
        ]
        for row, character in enumerate(characters_of(page["lines"][0])):
            _, top, _, bottom = upright_bounds(character, page)
            assert (top, bottom) == pytest.approx((10 + 24 * row, 34 + 24 * row), abs=0.4 * EM)


@pytest.mark.parametrize("options", [[], ["--squeeze", "0.7"]], ids=["natural", "squeezed"])
def test_words_and_characters_lie_where_they_were_drawn(read, options):
    text = "Hello world 你好"
    edges = [MARGIN + sum(map(advance, text[:end])) for end in range(len(text) + 1)]
    characters = [(c, at, at + 1) for at, c in enumerate(text) if c != " "]
    for page in read([turned(rows(text), turn) for turn in TURNS], "--characters", *options):
        (line,) = page["lines"]
        for span, (expected, begin, end) in zip(
            line["words"] + characters_of(line),
            [("Hello", 0, 5), ("world", 6, 11), ("你好", 12, 14), *characters],
            strict=True,
        ):
            assert span["text"] == expected
            left, _, right, _ = upright_bounds(span, page)
            assert (left, right) == pytest.approx((edges[begin], edges[end]), abs=0.4 * EM)


def test_look_alikes_become_digits_and_the_rest_goes(read):
    pictures = [rows("1010"), rows("lOlO"), rows("$12.50"), turned(rows("Bakery 69"), 180)]
    results = read(pictures, "--allow", "0123456789")
    assert [text_of(page).split()[-1] for page in results] == ["1010", "1010", "1250", "69"]
    assert results[-1]["turn"] == 180


def test_a_tiny_word_a_long_strip_and_spaces(read):
    word = Image.new("L", (65, 11), "white")
    ImageDraw.Draw(word).text((2, 5), "Invoice", font=ImageFont.load_default(11), anchor="lm")
    text = "".join(islice(cycle("seven bakers knead 2841 rye loaves before dawn "), 300))
    strip = Image.new("L", (4800, 32), "white")
    ImageDraw.Draw(strip).text((4, 16), text, font=ImageFont.load_default(26), anchor="lm")
    spaced = rows("1234 5678 9012", "Wir  lesen  jeden  Tag  die  Zeitung")
    results = read([word, Image.new("L", (5000, 1), "white"), strip, spaced])
    assert [text_of(page).splitlines() for page in results] == [
        ["Invoice"],
        [],
        [text],
        ["1234 5678 9012", "Wir lesen jeden Tag die Zeitung"],
    ]


def with_small_print(size, em):
    """Returns a large page and its lines: a title, and a paragraph of small print."""
    lines = ["Terms of sale", *(f"Clause {n} applies to every order we take" for n in range(2, 8))]
    page = Image.new("L", size, 235)
    ImageDraw.Draw(page).text((200, 200), lines[0], 20, ImageFont.load_default(160))
    for row, line in enumerate(lines[1:]):
        ImageDraw.Draw(page).text((300, 900 + 1.4 * em * row), line, 20, ImageFont.load_default(em))
    return page, lines


@pytest.mark.parametrize(
    ("size", "em", "turn"),
    [((8000, 6000), 14, 0), ((8000, 6000), 22, 0), ((2480, 3508), 12, 0), ((3000, 2400), 13, 180)],
)
def test_small_print_in_a_large_picture_is_read_once(read, size, em, turn):
    page, lines = with_small_print(size, em)
    assert text_of(read([turned(page, turn)])[0]).splitlines() == lines


def test_small_print_is_found_when_only_detecting(read):
    page, lines = with_small_print((2480, 3508), 12)
    assert len(read([page], "--detect-only")[0]["lines"]) == len(lines)


def test_condensed_print_loses_no_letters_to_the_squeeze(ocrc, compiled):
    text = "please notify us immediately that this facsimile is illegible"
    font = ImageFont.load_default(80)
    page = Image.new("L", (round(font.getlength(text)) + 80, 240), "white")
    ImageDraw.Draw(page).text((40, 60), text, 0, font)
    page.resize((page.width * 60 // 400, 60)).save("page.png")
    read = ("read", "page.png", "--plan", compiled("pp-ocrv6-small", "--target", "portable"))
    assert ocrc(*read).stdout.strip() == text
    assert ocrc(*read, "--squeeze", "0.8001").stdout.strip() != text, "one reading loses some"


def ink_of(character, size):
    mask = ImageFont.load_default(size).getmask(character)
    return (
        Image.frombytes("L", mask.size, bytes(mask)).crop(mask.getbbox()).point(lambda v: 255 - v)
    )


def test_digits_cropped_to_their_ink_are_read(read):
    crops = [ink_of(digit, size) for size in (16, 24, 48) for digit in "23456789"]
    assert "".join(text_of(page).strip() for page in read(crops)) == 3 * "23456789"


def test_a_narrow_digit_cropped_to_its_ink_is_read_upright(read):
    crops = [ink_of(digit, 40) for digit in "2479"]
    narrow = [crop.resize((crop.height * 6 // 10, crop.height)) for crop in crops]
    lines = [line for page in read(narrow) for line in page["lines"]]
    assert [(line["text"], line["box"][0]) for line in lines] == [(d, [0, 0]) for d in "2479"]
