"""Pictures of a few words, and their bytes in any format."""

import io

from PIL import Image, ImageDraw


def drawn(*rows, size=(192, 96)):
    picture = Image.new("RGB", size, "white")
    for index, row in enumerate(rows):
        ImageDraw.Draw(picture).text((12, 8 + 42 * index), row, fill="black", font_size=26)
    return picture


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def document(kind, *pictures, **options):
    return saved(pictures[0], kind, save_all=True, append_images=pictures[1:], **options)
