"""How many labelled blocks come out whole, and how much furniture is left out.

The labels are OmniDocBench's, and a row is a page of `ocrc read --format json`. docs/accuracy.md
defines the measures.
"""

import itertools
from collections.abc import Iterator

from score_order import PROSE, Json, edit_distance, holds, letters, prose_blocks

MOST_DISTANCE = 0.1
FURNITURE = {"header", "footer", "page_number"}
BODY = PROSE | {"figure_caption", "table_caption", "table", "table_footnote", "page_footnote"}
NOT_IN_MARKDOWN = {"furniture", "figure", "formula"}


def text_of(block: Json) -> str:
    return letters(block.get("marker", "") + block["text"])


def lists_in(blocks: list[Json]) -> Iterator[str]:
    """Each list, nested ones too, and each item with the items under it."""
    for is_list, run in itertools.groupby(blocks, lambda block: block["type"] == "item"):
        items = list(run) if is_list else []
        for first, item in enumerate(items):
            opens_list = first == 0 or items[first - 1]["level"] < item["level"]
            for least in {item["level"] + 1, item["level"] + (not opens_list)}:
                end = first + 1
                while end < len(items) and items[end]["level"] >= least:
                    end += 1
                yield "".join(map(text_of, items[first:end]))


def broken_blocks(label: Json, row: Json) -> list[Json]:
    """The labelled titles that are not one heading, and texts not one paragraph or list."""
    blocks = row.get("blocks", [])
    headings = [text_of(block) for block in blocks if block["type"] == "heading"]
    texts = [text_of(block) for block in blocks if block["type"] in ("paragraph", "item")]
    texts += lists_in(blocks)
    return [
        block
        for block in prose_blocks(label)
        if not any(
            edit_distance(letters(block["text"]), text) <= MOST_DISTANCE
            for text in (headings if block["category_type"] == "title" else texts)
        )
    ]


def as_read(label: Json, row: Json) -> Json:
    """The label with the text that was read in each block, so that only structure counts."""
    blocks = [
        block | {"text": "".join(line["text"] for line in row["lines"] if holds(block, line))}
        for block in prose_blocks(label)
    ]
    return {"layout_dets": [block | {"text": block["text"].replace("$", "")} for block in blocks]}


def labelled(label: Json, categories: set[str]) -> list[Json]:
    return [block for block in label["layout_dets"] if block["category_type"] in categories]


def lines_of(row: Json, types: set[str]) -> list[Json]:
    blocks = [block for block in row.get("blocks", []) if block["type"] in types]
    return [row["lines"][index] for block in blocks for index in block["lines"]]


def furniture_kept(label: Json, row: Json) -> list[Json]:
    """The labelled running heads, footers and page numbers of which Markdown shows a line."""
    left_out = lines_of(row, NOT_IN_MARKDOWN)
    shown = [line for line in row["lines"] if line not in left_out]
    return [b for b in labelled(label, FURNITURE) if any(holds(b, line) for line in shown)]


def body_taken(label: Json, row: Json) -> list[Json]:
    """The lines of labelled body text that were taken for furniture."""
    body = labelled(label, BODY)
    return [line for line in lines_of(row, {"furniture"}) if any(holds(b, line) for b in body)]
