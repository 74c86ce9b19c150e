"""Each function makes a check: given a page of ocrc's JSON, it says what is wrong, or nothing."""

import difflib
import itertools
import re
from collections import Counter

MOST_FAULTS_NAMED = 4


def texts(page):
    return [line["text"] for line in page["lines"]]


def row_texts(page):
    rows = itertools.groupby(page["lines"], lambda line: line["row"])
    return [" ".join(line["text"] for line in row) for _, row in rows]


def differences(expected, read, ends_aside=False):
    changes = difflib.SequenceMatcher(a=expected, b=read, autojunk=False).get_opcodes()
    faults = []
    for change, start, end, read_start, read_end in changes:
        wanted, found = expected[start:end], read[read_start:read_end]
        if change == "delete":
            faults.append(f"lost {wanted}")
        elif change == "insert" and not (ends_aside and start in (0, len(expected))):
            faults.append(f"added {found}")
        elif change == "replace":
            faults.append(f"{wanted} read as {found}")
    if len(faults) > MOST_FAULTS_NAMED:
        faults[MOST_FAULTS_NAMED:] = [f"and {len(faults) - MOST_FAULTS_NAMED} more"]
    return "; ".join(faults)


def lines(expected, loose=()):
    """Exactly these lines, in order. The `loose` ones may come anywhere."""

    def check(page):
        missing, others = Counter(loose), []
        for text in texts(page):
            if missing[text]:
                missing[text] -= 1
            else:
                others.append(text)
        return differences([*expected, *missing.elements()], others)

    return check


def rows(expected, ends_aside=False):
    """Each list of cells shares one `row`. With `ends_aside`, any text may come above or below."""
    joined = [" ".join(filter(None, cells)) for cells in expected]
    return lambda page: differences(joined, row_texts(page), ends_aside)


def contents(entries):
    """Titles and page numbers, dots and line breaks aside; but 84 must not become a decimal."""

    def check(page):
        words = re.sub("[.·…]", " ", " ".join(texts(page))).split()
        decimals = [text for text in texts(page) if re.fullmatch(r"\.\d+", text)]
        return differences(" ".join(entries).split(), words) or differences([], decimals)

    return check


def under(heading, cell):
    def check(page):
        boxes = {line["text"]: line["box"] for line in page["lines"]}
        if heading in boxes and cell in boxes:
            (left, top), (right, _), *_ = boxes[heading]
            (cell_left, cell_top), (cell_right, _), *_ = boxes[cell]
            if cell_top > top and cell_left < right and left < cell_right:
                return ""
        return f"{cell} is not under {heading}"

    return check


def turned(degrees):
    return lambda page: "" if page["turn"] == degrees else f"turn is {page['turn']}, not {degrees}"


def all_of(*checks):
    return lambda page: "; ".join(filter(None, (check(page) for check in checks)))
