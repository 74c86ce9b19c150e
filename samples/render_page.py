"""Renders page.txt as page.png. Usage: python samples/render_page.py DejaVuSans.ttf"""

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

SIZE = (320, 160)
MARGIN = 14
LINE_PITCH = 35

here = Path(__file__).parent
page = Image.new("L", SIZE, "white")
font = ImageFont.truetype(sys.argv[1], 21)
for row, line in enumerate((here / "page.txt").read_text(encoding="utf-8").splitlines()):
    ImageDraw.Draw(page).text((MARGIN, MARGIN + row * LINE_PITCH), line, font=font, fill="black")
page.save(here / "page.png", optimize=True)
