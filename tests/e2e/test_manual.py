"""Every relative link in the Markdown files leads to a file, and to a heading if it names one."""

import re

from harness import ROOT

FOLDERS = ["bindings", "docs", "samples", "tests"]
PAGES = [*ROOT.glob("*.md"), *(page for name in FOLDERS for page in (ROOT / name).rglob("*.md"))]


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if ":" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def test_every_link_resolves():
    assert ROOT / "docs/README.md" in PAGES
    assert {str(page): broken for page in PAGES if (broken := broken_links(page))} == {}


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    assert set(index.parent.rglob("*.md")) - {file for file, _ in links(index)} == {index}


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# `ocrc read`, in short\n```sh\n# comment\n```\n"
        "[a](#ocrc-read-in-short) [b](page.md#comment) [c](gone.md) [d](https://example.com)\n"
    )
    assert broken_links(page) == [f"{page}#comment", f"{tmp_path / 'gone.md'}#"]
