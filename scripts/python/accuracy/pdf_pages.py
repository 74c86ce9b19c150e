"""The pixels and the text of a PDF's page, by a library that is apart from ocrc's own code."""

import io
from pathlib import Path

from accuracy.readers import save

DPI = 200


def picture_name(pdf: str, page: int) -> str:
    return f"{Path(pdf).stem}-{page}.png"


def page_count(pdf: Path) -> int:
    import pypdfium2

    return len(pypdfium2.PdfDocument(pdf))


def page_picture(pdf: Path, page: int, output: Path) -> Path:
    """Rendered once, so that every reader gets the same pixels. Pages count from 1."""
    picture = output / "pictures" / picture_name(pdf.name, page)
    if not picture.exists():
        import pypdfium2

        encoded = io.BytesIO()
        pixels = pypdfium2.PdfDocument(pdf)[page - 1].render(scale=DPI / 72).to_pil()
        pixels.save(encoded, "PNG", compress_level=1)
        save(picture, encoded.getvalue())
    return picture


def own_text(pdf: Path, page: int) -> str:
    """With a space at every wide gap, since PDFium joins some cells of a table."""
    import pypdfium2

    characters = pypdfium2.PdfDocument(pdf)[page - 1].get_textpage()
    text, last_right = "", 0.0
    for index in range(characters.count_chars()):
        left, bottom, right, top = characters.get_charbox(index, loose=True)
        text += " " * (abs(left - last_right) > top - bottom) + characters.get_text_range(index, 1)
        last_right = right
    return text
