"""What varies with the seed: words, numbers, fonts, paper and noise."""

import random

import numpy as np
from debian_fonts import debian_fonts
from PIL import Image, ImageDraw, ImageFilter, ImageFont

WORDS = """
anchor apron autumn barley beacon bucket cabin canyon carpet cedar cherry compass cotton dragon
engine fabric feather ferry granite hammer hazel jacket kettle magnet mirror needle orchard parcel
pebble pocket quarry rabbit rocket shadow spring summer thunder turnip velvet wagon walnut yarn
""".split()  # noqa: SIM905
SANS = ["ClearSans-Regular.ttf", "PTS55F.ttf", "Cantarell-VF.otf", "Karla-Regular.otf"]
SERIF = ["PTF55F.ttf", "CharisSIL-Regular.ttf"]
BOLD = ["ClearSans-Bold.ttf", "PTS75F.ttf", "Karla-Bold.otf"]
MONO = ["PTM55F.ttf", "Inconsolata.otf"]
CHINESE = ["wqy-microhei.ttc", "uming.ttc", "ukai.ttc"]


class Dice(random.Random):
    def word(self):
        return self.choice(WORDS).capitalize()

    def names(self, count):
        return [word.capitalize() for word in self.sample(WORDS, count)]

    def phrase(self, count):
        return " ".join(self.sample(WORDS, count)).capitalize()

    def digits(self, count):
        return str(self.randrange(10 ** (count - 1), 10**count))

    def sign(self):
        return self.choice([-1, 1])

    def colour(self, low, high):
        return tuple(self.randint(low, high) for _ in range(3))

    def font(self, names, least, most):
        files = debian_fonts("fonts" if names is CHINESE else "held-out")
        return ImageFont.truetype(files[self.choice(names)], self.randint(least, most))

    def sheet(self, width, height, paper=None, ink=None):
        return Sheet(width, height, paper or self.colour(238, 255), ink or self.colour(0, 40))

    def worn(self, picture):
        """A little blur and grain, as a good scan has."""
        pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(self.uniform(0, 0.5))))
        noise = np.random.default_rng(self.getrandbits(32))
        grain = noise.normal(0, self.uniform(0, 4), (*pixels.shape[:2], 1))
        return Image.fromarray((pixels + grain).round().clip(0, 255).astype(np.uint8))


class Sheet:
    def __init__(self, width, height, paper, ink):
        self.picture = Image.new("RGB", (round(width), round(height)), paper)
        self.draw = ImageDraw.Draw(self.picture)
        self.paper, self.ink = paper, ink

    def write(self, x, y, text, font, anchor="ls"):
        self.draw.text((round(x), round(y)), text, self.ink, font, anchor)

    def write_turned(self, x, y, text, font, degrees):
        """Centred on (x, y), and turned anticlockwise."""
        mask = Image.new("L", (round(font.getlength(text)) + font.size, 2 * font.size))
        ImageDraw.Draw(mask).text((mask.width / 2, mask.height / 2), text, 255, font, "mm")
        mask = mask.rotate(degrees, Image.Resampling.BICUBIC, expand=True)
        self.picture.paste(self.ink, (round(x - mask.width / 2), round(y - mask.height / 2)), mask)

    def rule(self, *coordinates, width=1):
        self.draw.line([round(value) for value in coordinates], self.ink, width)


def set_lines(dice, lines, font, pitch=1.6, **colours):
    """A sheet that holds these lines, one below another, with `pitch` in ems."""
    em = font.size
    width, height = max(map(font.getlength, lines)) + 4 * em, (len(lines) * pitch + 3) * em
    sheet = dice.sheet(width, height, **colours)
    for index, line in enumerate(lines):
        sheet.write(2 * em, (2.5 + index * pitch) * em, line, font)
    return sheet
