"""Reading order on real detections. tests/order has the many layouts, as boxes alone."""

import pytest
from PIL import Image, ImageDraw, ImageFont

pytestmark = pytest.mark.full

TITLE = "Market Day"
LEFT = [
    "The river runs past the old mill",
    "and turns the heavy wooden wheel",
    "before it bends toward the town",
    "where the market opens at dawn.",
]
RIGHT = [
    "Farmers bring their fruit and grain",
    "in carts along the narrow road",
    "and sell it all before the bell",
    "rings out to mark the noon.",
]
TABLE = [("Green tea", "4.50"), ("Rye bread", "3.20"), ("Salted butter", "2.75")]


@pytest.mark.parametrize("degrees", [0, -12])
def test_columns_are_read_down_and_a_table_across(ocrc, tiny_plan, degrees):
    page = Image.new("L", (720, 340), "white")
    draw = ImageDraw.Draw(page)
    font = ImageFont.load_default(18)
    draw.text((290, 15), TITLE, font=ImageFont.load_default(26))
    for x, column in (30, LEFT), (380, RIGHT):
        for row, text in enumerate(column):
            draw.text((x, 70 + 26 * row), text, font=font)
    for row, cells in enumerate(TABLE):
        for x, text in zip((30, 380), cells, strict=True):
            draw.text((x, 210 + 32 * row), text, font=font)
    page.rotate(degrees, Image.BICUBIC, expand=True, fillcolor="white").save("page.png")

    lines = ocrc("read", "--plan", tiny_plan, "page.png").stdout.splitlines()
    expected = [TITLE, *LEFT, *RIGHT, *(cell for row in TABLE for cell in row)]
    assert [line.split()[0] for line in lines] == [line.split()[0] for line in expected]
