"""Lines in each script, in fonts and words that the classifier of scripts was not trained on."""

import random
import re
from xml.etree import ElementTree

from debian_fonts import debian_fonts, debian_root
from PIL import Image, ImageDraw, ImageFont

FREE = "FreeSerif.ttf FreeSans.ttf"
# For each script: the locales that give its words, and the fonts.
SOURCES = {
    "Latn": ("en de fr pl tr cs", f"{FREE} PTF56F.ttf Karla-Bold.otf Cantarell-VF.otf PTM55F.ttf"),
    "Latn-vi": ("vi", f"{FREE} CharisSIL-Regular.ttf CharisSIL-Italic.ttf Cantarell-VF.otf"),
    "Cyrl": ("ru uk bg", f"{FREE} PTF56F.ttf PTS75F.ttf ClearSans-Regular.ttf PTM55F.ttf"),
    "Grek": ("el", f"{FREE} GFSArtemisia.otf ClearSans-Regular.ttf Cardo104s.ttf"),
    "Hani": ("zh", "uming.ttc ukai.ttc wqy-microhei.ttc"),
    "Jpan": ("ja", "ipag.ttf ipam.ttf"),
    "Kore": ("ko", "LexiGulim.ttf LexiSaebomR.ttf"),
    "Arab": ("ar fa", "Vazirmatn-Regular.ttf Vazirmatn-Bold.ttf Scheherazade-Regular.ttf"),
    "Hebr": ("he", f"{FREE} SILEOT.ttf"),
    "Armn": ("hy", FREE),
    "Geor": ("ka", FREE),
    "Ethi": ("am", "AbyssinicaSIL-Regular.ttf FreeSerif.ttf"),
    "Deva": ("hi mr", "Lohit-Devanagari.ttf AnnapurnaSIL-Regular.ttf Sarai.ttf"),
    "Beng": ("bn", "Lohit-Bengali.ttf FreeSerif.ttf"),
    "Guru": ("pa", "Lohit-Gurmukhi.ttf FreeSerif.ttf"),
    "Gujr": ("gu", "Lohit-Gujarati.ttf FreeSerif.ttf"),
    "Orya": ("or", "Lohit-Odia.ttf"),
    "Taml": ("ta", "Lohit-Tamil.ttf KarlaTamilUpright-Regular.ttf"),
    "Telu": ("te", "Lohit-Telugu.ttf"),
    "Knda": ("kn", "Lohit-Kannada.ttf"),
    "Mlym": ("ml", "Lohit-Malayalam.ttf FreeSerif.ttf"),
    "Sinh": ("si", "lklug.ttf"),
    "Thai": ("th", "Norasi.ttf Laksaman.ttf Laksaman-BoldItalic.ttf"),
    "Laoo": ("lo", "Phetsarath_OT.ttf"),
    "Khmr": ("km", "KhmerOS.ttf KhmerOSbattambang.ttf"),
    "Mymr": ("my", "Padauk-Regular.ttf PadaukBook-Bold.ttf"),
    "Tibt": ("dz", "DDC_Uchen.ttf"),
}
# A line needs one of these to be of its kind.
TELLING = {"Latn-vi": "[\u1ea0-\u1ef9]", "Jpan": "[ぁ-ヶ]"}


def phrases(locale):
    """Names of languages, dates and units, from the Unicode CLDR."""
    file = debian_root("scripts-held-out") / f"usr/share/unicode/cldr/common/main/{locale}.xml"
    tree = ElementTree.parse(file)
    found = (n.text for tag in ("language", "displayName", "month", "day") for n in tree.iter(tag))
    return sorted({text for text in found if text and len(text) > 1 and text.isprintable()})


def drawn(text, font_file, size):
    font = ImageFont.truetype(font_file, size)
    left, top, right, bottom = font.getbbox(text)
    picture = Image.new("L", (right - left + 2 * size, bottom - top + 2 * size), "white")
    ImageDraw.Draw(picture).text((size - left, size - top), text, "black", font)
    return picture


def lines_in(script, count):
    """Each has ten letters or more, and is alone in its picture, so no other line can help."""
    rng = random.Random(script)
    files = debian_fonts("scripts-held-out") | debian_fonts("held-out") | debian_fonts("fonts")
    locales, fonts = (names.split() for names in SOURCES[script])
    words = [phrases(locale) for locale in locales]
    if not script.startswith("Latn"):
        words = [[word for word in some if not re.search("[A-Za-z]", word)] for some in words]
    for index in range(count):
        some, least, text = rng.choice(words), rng.randint(10, 30), ""
        while sum(map(str.isalpha, text)) < least or not re.search(TELLING.get(script, ""), text):
            text += ("" if script in ("Hani", "Jpan") else " ") + rng.choice(some)
        if rng.random() < 0.15 and script != "Geor":  # which is not written in capitals
            text = text.upper()
        yield drawn(text.strip(), files[fonts[index % len(fonts)]], rng.choice([16, 20, 28, 40]))
