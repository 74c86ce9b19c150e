"""Makes up running text: words, numbers, codes and punctuation."""

import random
import string
import unicodedata
from collections import defaultdict

LATIN = (
    string.digits
    + string.ascii_letters
    + string.punctuation
    + "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØŒÙÚÛÜßàáâãäåæçèéêëìíîïñòóôõöøœùúûüÿ¡¿«»‘’“”–—•€£¥§°©®±×"
)
# In these, 9 is any digit, A any capital and w any word.
FORMS = (
    "9 9 99 99 999 9999 99999 99999999 9.9 9.99 99.99 9.00 99.90 999.00 9,999 9,999.99 99,99 199"
    " 1999 2019 $9.99 $999 €99 £9.99 ¥999 99% 9.9% 99°C ±9 9×9 §9 #999 -9.99 +99 99/99/99 9/9/1999"
    " 2099-09-19 19:59 99:99:99 (999) 999-9999 A. A.A. A9 AA999 AAA-9999 999999-A 9AA (A) A/A"
    " w-w w-w w/w w's w’s l'w d’w w@w.com http://w.org/w w_w w=9 & - - – — • * / = + © w® | 9x"
)
PUNCTUATED = (
    "w, w, w, w, w, w. w. w. w. w. w: w: w: w; w; w! w! w? w? (w) (w w) w), [w] ¿w? ¡w!"
    """ "w" "w w," w." 'w' “w” “w w.” ‘w’ «w»"""
)
WORD_LENGTHS = (1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 7, 7, 8, 8, 9, 10, 11, 12)


def make_text(word_lists: list[list[str]], alphabet: str, phrases: int, seed: int) -> str:
    """Uses only the alphabet and single spaces. The first word list is drawn on most."""
    rng = random.Random(seed)
    allowed = set(alphabet + " ")
    forms, punctuated = FORMS.split(), PUNCTUATED.split()
    by_length = defaultdict(list)
    for index, words in enumerate(word_lists):
        for entry in (w for w in words if not w.endswith("'s")):
            by_length[index, min(len(entry), WORD_LENGTHS[-1])].append(entry)
    variants = defaultdict(list)  # of e: e, è, é...
    for letter in alphabet:
        variants[unicodedata.normalize("NFD", letter)[0]].append(letter)
    for plain, letters in {"s": "ß", "a": "æ", "o": "øøœ"}.items():
        variants[plain] += letters

    def jumble() -> str:
        return "".join(rng.choices(alphabet, k=rng.randint(1, 7)))

    def word() -> str:
        if not word_lists:
            return jumble()
        index = rng.randrange(len(word_lists)) if rng.random() < 0.4 else 0
        # A list is mostly long words, and prose is not.
        text = rng.choice(by_length[index, rng.choice(WORD_LENGTHS)] or word_lists[index])
        if rng.random() < 0.17:
            text = "".join(
                rng.choice(variants[c] or [c]) if rng.random() < 0.4 else c for c in text
            )
        return text

    def token(style: str) -> str:
        kind = rng.random()
        if kind < 0.04:
            return jumble()
        form = rng.choice(forms) if kind < 0.24 else rng.choice(punctuated) if kind < 0.4 else "w"
        choices = {"9": string.digits, "A": string.ascii_uppercase}
        parts = (word() if c == "w" else rng.choice(choices.get(c, c)) for c in form)
        text = "".join(part.capitalize() if style == "title" else part for part in parts)
        return text.upper() if style == "upper" else text

    tokens = []
    for style in rng.choices(["plain", "title", "upper"], [5, 2, 3], k=phrases):
        tokens += [token(style) for _ in range(rng.randint(1, 6))]
    return " ".join(" ".join(filter(allowed.issuperset, tokens)).split())
