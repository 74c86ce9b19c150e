"""The page distance, which the accuracy report gives."""

import random

import pytest
import score_order


def plain_distance(first, second):
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        above, row = row, [i]
        for j, b in enumerate(second, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (a != b)))
    return row[-1] / max(len(first), len(second), 1)


def test_the_edit_distance_is_that_of_the_plain_table():
    chance = random.Random(0)
    for _ in range(300):
        texts = ["".join(chance.choices("ab文", k=chance.randrange(12))) for _ in range(2)]
        assert score_order.edit_distance(*texts) == plain_distance(*texts)


def test_only_lines_in_labelled_prose_count_and_their_order_does():
    def block(y, text, order, kind="text_block"):
        poly = [0, y, 9, y, 9, y + 9, 0, y + 9]
        return {"category_type": kind, "poly": poly, "text": text, "order": order}

    def distance(*lines):
        read = [{"box": [[1, y + 1], [8, y + 8]], "text": text} for y, text in lines]
        return score_order.page_distance([label], [{"file": "in/a.png", "lines": read}])

    blocks = [block(0, "def", 2), block(10, "A-b", 1), block(20, "$x$", 3)]
    blocks.append(block(30, "7", None, "page_number"))
    label = {"page_info": {"image_path": "a.png"}, "layout_dets": blocks}
    assert distance((10, "ab"), (20, "x"), (0, "DEF."), (30, "7")) == 0
    assert distance((0, "def"), (10, "ab")) == pytest.approx(4 / 5)
