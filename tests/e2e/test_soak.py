"""A short run of tests/soak; docs/reference/reliability.md gives the long one."""

from harness import SAMPLE_PAGE
from PIL import Image


def test_threads_agree_with_lone_calls_and_nothing_grows(ocrc, compiled):
    Image.open(SAMPLE_PAGE).convert("L").crop((0, 0, 200, 80)).save("page.pgm")
    plan = compiled("latin-mini", "--target", "portable")
    done = ocrc.sibling("soak")(plan, "page.pgm", "32", "4", "4", VK_INSTANCE_LAYERS=None)
    assert "32 pages of 8 sizes" in done.stdout
    assert ": 0 differ" in done.stdout
