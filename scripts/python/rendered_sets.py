"""Draws Chinese and Japanese pages and street signs, each with its exact text beside it.

Usage: rendered_sets.py FONTS OUTPUT [SEED]. FONTS is the folder of `scripts/debian-root fonts`.
"""

import random
import sys
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

PICTURES_IN_A_SET = 20
PHRASES = Path(__file__).with_name("rendered_phrases.txt")
FONTS = {
    "chinese": ["wqy-microhei.ttc", "uming.ttc", "ukai.ttc"],
    "japanese": ["ipag.ttf", "ipam.ttf", "ipagp.ttf"],
    "latin": ["DejaVuSans-Bold.ttf", "DejaVuSerif.ttf", "DejaVuSansMono.ttf"],
}
Drawn = tuple[Image.Image, list[str]]


class Painter:
    def __init__(self, fonts: Path, seed: int) -> None:
        self.random = random.Random(seed)
        self.files = {file.name: file for file in fonts.rglob("*.tt[fc]")}
        parts = PHRASES.read_text(encoding="utf-8").split("\n\n")
        self.phrases = {name: part.splitlines() for name, part in zip(FONTS, parts, strict=True)}

    def font(self, script: str, size: int) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(self.files[self.random.choice(FONTS[script])], size)

    def colour(self, low: int, high: int) -> tuple[int, ...]:
        return tuple(self.random.randint(low, high) for _ in range(3))

    def noise(self, size: tuple[int, int]) -> Image.Image:
        return Image.frombytes("RGB", size, self.random.randbytes(3 * size[0] * size[1]))

    def worn(self, picture: Image.Image) -> Image.Image:
        """As a scanner or a camera leaves it, at half the size."""
        slanted = picture.rotate(self.random.uniform(-2, 2), Image.Resampling.BICUBIC)
        soft = slanted.filter(ImageFilter.GaussianBlur(self.random.uniform(0.3, 1.6))).reduce(2)
        return ImageChops.blend(soft, self.noise(soft.size), self.random.uniform(0.02, 0.2))

    def page(self, script: str, number: int) -> Drawn:
        """Every fourth is in columns."""
        picture = Image.new("RGB", (1600, 1600), self.colour(215, 255))
        draw = ImageDraw.Draw(picture)
        em = self.random.randint(22, 50)
        font, ink = self.font(script, em), self.colour(0, 80)
        lines = [phrase[: 1400 // em] for phrase in self.random.sample(self.phrases[script], 16)]
        for row, line in enumerate(lines):
            across = 100 + 1.6 * em * row
            if number % 4 == 3:
                for place, character in enumerate(line):
                    draw.text((1550 - across, 100 + em * place), character, ink, font)
            else:
                draw.text((100, across), line, ink, font)
        return self.worn(picture), lines

    def sign(self, script: str) -> tuple[Image.Image, str]:
        phrase = self.random.choice(self.phrases[script])
        text = phrase if script == "latin" else phrase[: self.random.randint(3, 8)]
        font = self.font(script, 100)
        colours = [self.colour(0, 110), self.colour(160, 255)]
        self.random.shuffle(colours)
        board = Image.new("RGBA", (round(font.getlength(text)) + 100, 170), colours[0])
        ImageDraw.Draw(board).text((50, 85), text, colours[1], font, "lm")
        width = self.random.randint(280, 700)
        height = round(170 * width / board.width * self.random.uniform(0.9, 1.5))
        board = board.resize((width, min(height, 260)))
        return board.rotate(self.random.uniform(-14, 14), Image.Resampling.BICUBIC, True), text

    def scene(self) -> Drawn:
        blotches = [self.noise(size).resize((1600, 1200)) for size in ((8, 6), (160, 120))]
        picture = ImageChops.blend(blotches[0], blotches[1], 0.3)
        lines = []
        for place in range(6):
            board, text = self.sign(self.random.choice(list(FONTS)))
            picture.paste(board, (60 + place % 2 * 780, 20 + place // 2 * 385), board)
            lines.append(text)
        return self.worn(picture), lines


def main(fonts: str, output: str, seed: str = "0") -> None:
    painter = Painter(Path(fonts), int(seed))
    for name in ("chinese", "japanese", "signs"):
        folder = Path(output, name)
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(PICTURES_IN_A_SET):
            picture, lines = painter.scene() if name == "signs" else painter.page(name, number)
            picture.save(folder / f"{name}{number}.jpg", quality=painter.random.randint(40, 85))
            (folder / f"{name}{number}.txt").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
