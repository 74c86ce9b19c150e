"""The classes of the script classifier, and words in each, from programs' translations."""

import contextlib
import gettext
import random
import re
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

from corpus import FORMS

# Each class, with the first word of its letters' Unicode names and the locales that write it. A
# line takes the last class that any of its words has. Zyyy is for figures, and what is no text.
SCRIPTS = {
    "Zyyy": ("", ""),
    "Latn": ("LATIN", "en_GB en_CA de fr es pt it nl pl cs tr ro hu sv lv lt is id ms hr"),
    "Hani": ("CJK", "zh_CN zh_TW zh zh_Hant"),
    "Latn-vi": ("", "vi"),
    "Jpan": ("HIRAGANA KATAKANA", "ja"),
    "Grek": ("GREEK", "el"),
    "Cyrl": ("CYRILLIC", "ru uk bg sr be kk mk mn"),
    "Kore": ("HANGUL", "ko"),
    "Arab": ("ARABIC", "ar fa ur ug"),
    "Hebr": ("HEBREW", "he"),
    "Armn": ("ARMENIAN", "hy"),
    "Geor": ("GEORGIAN", "ka"),
    "Ethi": ("ETHIOPIC", "am"),
    "Deva": ("DEVANAGARI", "hi mr ne"),
    "Beng": ("BENGALI", "bn as"),
    "Guru": ("GURMUKHI", "pa"),
    "Gujr": ("GUJARATI", "gu"),
    "Orya": ("ORIYA", "or"),
    "Taml": ("TAMIL", "ta"),
    "Telu": ("TELUGU", "te"),
    "Knda": ("KANNADA", "kn"),
    "Mlym": ("MALAYALAM", "ml"),
    "Sinh": ("SINHALA", "si"),
    "Thai": ("THAI", "th"),
    "Laoo": ("LAO", "lo"),
    "Khmr": ("KHMER", "km"),
    "Mymr": ("MYANMAR", "my"),
    "Tibt": ("TIBETAN", "dz"),
}
CLASSES = list(SCRIPTS)
UNSPACED = ("Hani", "Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt")
CLASS_OF_NAME = {name: i for i, (names, _) in enumerate(SCRIPTS.values()) for name in names.split()}
VIETNAMESE = re.compile("[ơưƠƯ\u1ea0-\u1ef9]")
# Formulas are not Greek.
FORMULAS = "α=0.9 β 9μm 9kΩ λ9 Δt (θ) π/9 σ² x∈A ±9% A≤9 Σx f(x) γ-ray ε>0 √9 a·b"
LONGEST_WORD = 14


def class_of(word: str) -> int:
    if VIETNAMESE.search(word):
        return CLASSES.index("Latn-vi")
    names = (unicodedata.name(c, "?").split()[0] for c in word if c.isalpha())
    return max((CLASS_OF_NAME.get(name, 0) for name in names), default=0)


def messages(share: Path, locale: str) -> list[str]:
    found = []
    for file in sorted(share.glob(f"locale/{locale}/LC_MESSAGES/*.mo")):
        with file.open("rb") as stream, contextlib.suppress(IndexError):  # a faulty header
            catalogue = vars(gettext.GNUTranslations(stream))["_catalog"]
            found += [text for key, text in catalogue.items() if key]
    for file in share.glob(f"unicode/cldr/common/annotations/{locale}.xml"):
        found += [node.text for node in ElementTree.parse(file).iterfind(".//*[@type='tts']")]
    return found


def pieces(run: str, rng: random.Random) -> list[str]:
    """Cuts text that has no spaces, but not before a mark or after a sign that joins letters."""
    found = [""]
    for before, letter in zip(" " + run, run, strict=False):
        joined = unicodedata.category(letter)[0] == "M" or unicodedata.combining(before) == 9
        if not joined and len(found[-1]) >= rng.randint(2, 6):
            found.append("")
        found[-1] += letter
    return found


def read_words(share: Path, script: str, rng: random.Random) -> list[str]:
    """Words as often as they occur, with their punctuation and a few Latin ones among them."""
    words = []
    for rank, locale in enumerate(SCRIPTS[script][1].split()):
        text = unicodedata.normalize("NFC", " ".join(messages(share, locale)))
        runs = re.sub(r"\S*[%<>{}\\]\S*|\([_&].\)|[_&]", "", text).split()
        runs = rng.sample(runs, min(len(runs), 40_000 // (1 + min(rank, 3))))
        words += [p for run in runs for p in pieces(run, rng)] if script in UNSPACED else runs
    own = {CLASSES.index(script), *([CLASSES.index("Hani")] if script == "Jpan" else [])}
    latin_share = 1 if script == "Latn-vi" else 0.3
    return [
        word
        for word in words
        if len(word) <= LONGEST_WORD
        and word.isprintable()
        and ((found := class_of(word)) in own or (found <= 1 and rng.random() < latin_share))
    ]


def made_up(forms: str, rng: random.Random) -> str:
    choices = {"9": "0123456789", "A": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
    return "".join(rng.choice(choices.get(c, c)) for c in rng.choice(forms.split()))


FIGURES = " ".join(form for form in FORMS.split() if "w" not in form)
