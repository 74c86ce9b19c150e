"""`ocrc read --skip`, and the ranges that reading and compiling share."""

import pytest
from harness import text_of
from small_pictures import drawn

MODEL = ("--model", "latin-mini")
TEXT = "Invoice 2048\nTotal due\n"


def test_a_stage_that_is_skipped_is_off(ocrc):
    drawn(*TEXT.splitlines()).save("a.png")
    drawn(*TEXT.splitlines()).rotate(180).save("turned.png")

    def read(*options):
        return ocrc.pages(*MODEL, "a.png", "turned.png", "--line-threshold=0", *options)

    upright, turned = read()
    assert (text_of(upright), text_of(turned), turned["turn"]) == (TEXT, TEXT, 180)
    assert [line["block"] for line in upright["lines"]] == [0, 0]
    upright, turned = read("--skip", "order,turn")
    assert [line["block"] for line in upright["lines"]] == [0, 1]
    assert turned["turn"] == 0 and text_of(turned) != TEXT
    assert read("--skip=order", "--no-turning") == [upright, turned]
    (line,) = read("--skip=find", "--skip=retry")[0]["lines"]
    assert line["box"] == [[0, 0], [192, 0], [192, 96], [0, 96]]


@pytest.mark.parametrize(
    ("option", "end", "beyond"),
    [("--unclip-ratio", "16", "16.1"), ("--squeeze", "0.1", "0.09"), ("--squeeze", "4", "4.1")],
)
def test_reading_and_compiling_take_the_same_range(ocrc, option, end, beyond):
    drawn("One").save("a.png")
    ocrc("compile", "latin-mini", "-t", "portable", option, end)
    assert ocrc.pages("a.png", "--plan=model.ocrplan") == ocrc.pages(
        "a.png", "--plan=model.ocrplan", option, end
    )
    assert option in ocrc.error("read", "a.png", option, beyond, status=2)
    assert option in ocrc.error("compile", "latin-mini", "-t", "portable", option, beyond, status=2)
