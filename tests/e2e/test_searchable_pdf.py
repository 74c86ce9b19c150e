"""A searchable PDF is the original file with text added. Most pages here are made up."""

import zlib
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from made_up_pages import line, page, write
from pdf_files import Pdf, text
from pdf_readers import looks, parsed, tool, words
from PIL import Image, ImageDraw, ImageFont
from rich_pdf import SIZE, STANDARD, holdings, rich_pdf

GRADIENT = Image.linear_gradient("L").resize(SIZE)
WORD = line("new", 20, 20)


def read(path, *numbers, **more):
    """As if WORD had been read on each of these pages."""
    return [page(WORD, name=path, picture=path, number=number, **more) for number in numbers]


def written(ocrc, *pages, name="out.pdf"):
    Path(name).write_bytes(write(ocrc, "pdf", *pages))
    return name


def refusal(ocrc, *pages):
    assert write(ocrc, "pdf", *pages, status=1) == b""
    return ocrc.sibling("write_pages")("pdf", "pages.json", status=1).stderr


def scan_with(before="", after="", path="in.pdf", prepare=lambda pdf: {}):
    pdf = Pdf()
    names = prepare(pdf)
    pdf.page(
        SIZE, before.format(**names) + pdf.draw(pdf.grey(GRADIENT), SIZE) + after.format(**names)
    )
    pdf.save(path)


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--object-streams=generate",
        "--linearize",
        "--encrypt --owner-password=o --bits=40 --modify=n --",
        "--encrypt --owner-password=o --bits=128 --print=none --",
        "--encrypt --owner-password=o --bits=128 --use-aes=y --cleartext-metadata --extract=n --",
        "--encrypt --owner-password=o --bits=256 --force-R5 --modify=none --",
        "--encrypt --owner-password=o --bits=256 --modify=none -- --object-streams=generate",
    ],
)
def test_a_pdf_keeps_all_that_it_holds(ocrc, options):
    tool("qpdf", "--allow-weak-crypto", *options.split(), rich_pdf("rich.pdf", "a"), "in.pdf")
    typed = page(line("typed", 20, 20) | {"typed": True}, name="in.pdf", picture="in.pdf", number=2)
    written(ocrc, *read("in.pdf", 1), typed, *read("in.pdf", 3))
    assert words("out.pdf") == [["new"], ["typed"], ["new"]]
    assert looks("out.pdf") == looks("in.pdf")
    encryption = [
        tool("qpdf", "--show-encryption", "--password=o", f) for f in ("in.pdf", "out.pdf")
    ]
    assert encryption[0] == encryption[1]
    tool("qpdf", "--decrypt", "out.pdf", "plain.pdf")
    assert holdings("plain.pdf") == holdings("rich.pdf")
    assert parsed("plain.pdf").pages[0].get_contents().get_data().startswith(b"/Artifact BMC")
    assert Path("out.pdf").read_bytes()[:8] == Path("in.pdf").read_bytes()[:8]  # the version
    assert write(ocrc, "pdf", *read("out.pdf", 1, 3)) == Path("out.pdf").read_bytes()


def test_streams_keep_their_bytes(ocrc):
    pdf = Pdf()
    data = {"": GRADIENT.tobytes(), "/Filter /FlateDecode": zlib.compress(GRADIENT.tobytes(), 1)}
    data["/Filter /ASCIIHexDecode"] = GRADIENT.tobytes().hex().encode() + b">"
    for entries, stream in data.items():
        pdf.page(SIZE, pdf.draw(pdf.picture(SIZE, stream, entries), SIZE))
    pdf.save("in.pdf")
    content = write(ocrc, "pdf", *read("in.pdf", 1, 2, 3))
    assert all(stream + b"\nendstream" in content for stream in data.values())


def test_pages_that_were_not_read_stay_and_can_be_read_later(ocrc):
    rich_pdf("in.pdf", "a")
    written(ocrc, page(line("Ωmega", 20, 20), picture="in.pdf", number=3), name="part.pdf")
    assert words("part.pdf") == [[], ["typed"], ["Ωmega"]]
    assert words(written(ocrc, *read("part.pdf", 1))) == [["new"], ["typed"], ["Ωmega"]]


@pytest.mark.parametrize(
    "left_open", ["q 2 0 0 2 9 9 cm q", "Q Q 3 0 0 3 0 0 cm", "0 0 1 1 re W n 50 Tc 9 Ts", "BT"]
)
def test_what_a_page_leaves_open_does_not_move_its_text(ocrc, left_open):
    def box(after):
        scan_with(after=after)
        (result,) = pdfium.PdfDocument(write(ocrc, "pdf", *read("in.pdf", 1)))
        return result.get_textpage().get_charbox(2)

    assert box("") == box(left_open)
    assert looks("written") == looks("in.pdf")


def test_inherited_and_shared_parts_stay_shared(ocrc):
    def size_for(count):
        pdf = Pdf()
        drawn = [pdf.draw(pdf.grey(Image.new("L", (1, 1), 9)), SIZE) for _ in range(count)]
        shared = pdf.add("", drawn[0].encode())
        pdf.pages = [pdf.add(f"/Type /Page /Parent 2 0 R /Contents {shared}") for _ in drawn]
        pdf.save("in.pdf", tree=f"/MediaBox [10 10 60 40] /Rotate 90 {pdf.resources()}")
        return len(write(ocrc, "pdf", *read("in.pdf", *range(1, count + 1))))

    assert size_for(200) < 11 * size_for(20)
    assert words("written") == 20 * [["new"]]
    assert {one.rotation for one in parsed("written").pages} == {90}


def test_a_page_keeps_its_rotation_and_upside_down_text_its_order(ocrc):
    scan_with()
    upside_down = line("Green tea is 4.50", 190, 90, 180)
    (result,) = pdfium.PdfDocument(
        write(ocrc, "pdf", page(upside_down, picture="in.pdf", turn=180))
    )
    assert result.get_rotation() == 0
    assert result.get_textpage().get_text_range().strip() == "Green tea is 4.50"
    assert words("written") == [["4.50", "Green", "is", "tea"]]


def test_a_missing_page_does_not_move_text_to_another(ocrc):
    pdf = Pdf()
    pdf.page(SIZE, text("one"))
    pdf.pages.append("99 0 R")
    pdf.page(SIZE, text("three"))
    pdf.pages.append(pdf.pages[0])
    pdf.save("in.pdf")
    written(ocrc, *read("in.pdf", 3, 4))
    assert words("out.pdf") == [["one"], [], ["new", "three"], ["new", "one"]]


@pytest.mark.parametrize("damage", [b"HTTP/1.1 200 OK\r\n\r\n%b", b"%b" + bytes(99), None])
def test_a_damaged_file_is_repaired_and_loses_nothing(ocrc, damage):
    content = rich_pdf("whole.pdf", "a").read_bytes()
    moved = content.replace(b"\n1 0 obj", b"\n% every offset is now wrong\n1 0 obj")
    Path("in.pdf").write_bytes(damage % content if damage else moved)
    assert words(written(ocrc, *read("in.pdf", 1, 3))) == [["new"], ["typed"], ["new"]]
    assert holdings("out.pdf") == holdings("whole.pdf")


def test_a_file_whose_repair_would_move_its_pages_is_refused(ocrc):
    pdf = Pdf()
    pdf.pages.append("99 0 R")
    pdf.page(SIZE)
    pdf.page(SIZE)
    content = pdf.save("in.pdf").read_bytes()
    Path("in.pdf").write_bytes(content.replace(b"startxref", b""))
    assert "in.pdf: the PDF is too damaged" in refusal(ocrc, *read("in.pdf", 2))


def hidden_kinds(pdf):
    pdf.states = "/Clear << /ca 0 >> /Half << /ca 0.5 >>"
    inner = pdf.draw(pdf.form(SIZE, text("old", mode=3)), (1, 1))
    return {
        "form": pdf.draw(pdf.form(SIZE, inner), (1, 1)),
        "plain_form": pdf.draw(pdf.form(SIZE, "BT /F 9 Tf 9 60 Td (old) Tj ET"), (1, 1)),
    }


@pytest.mark.parametrize(
    ("before", "after", "left"),
    [
        ("", text("old", mode=3) + text("stamp", (99, 40)), ["stamp"]),
        ("", "q 3 Tr Q BT /F 9 Tf 9 40 Td (seen) Tj ET", ["seen"]),
        (
            "",
            "BT /F 9 Tf 12 TL 9 60 Td 3 Tr [(o) 1 (ld)] TJ 1 0.4 (old) \" 0 Tr (seen) ' ET",
            ["seen"],
        ),
        ("", "BT /F 9 Tf 9 40 Td 3 Tr (moves ) Tj 0 Tr (seen) Tj ET", ["moves", "seen"]),
        ("{form}", "", []),
        ("", "3 Tr {plain_form}", []),
        ("", "{plain_form}", ["old"]),
        ("", "/Clear gs " + text("old"), []),
        (text("covered") + "{plain_form} 0 0 200 100 re W n ", "", []),
        (text("seen") + "/Half gs ", "", ["seen"]),
        (text("seen") + "99 0 101 100 re W n ", "", ["seen"]),
        (text("seen") + "1 0 0 1 99 0 cm ", "", ["seen"]),
        ("", "BI /W 8 /H 1 /BPC 8 /CS /G ID 3 Tr Tj  EI " + text("seen"), ["seen"]),
    ],
)
def test_a_new_reading_replaces_hidden_text_and_nothing_else(ocrc, before, after, left):
    scan_with(before, after, prepare=hidden_kinds)
    written(ocrc, *read("in.pdf", 1, replaces=True))
    assert words("out.pdf") == [sorted(["new", *left])]
    assert looks("out.pdf") == looks("in.pdf")


def test_a_new_reading_replaces_our_own_unless_it_is_the_same(ocrc):
    scan_with()
    written(ocrc, *read("in.pdf", 1), name="once.pdf")
    assert write(ocrc, "pdf", *read("once.pdf", 1, replaces=True)) == Path("once.pdf").read_bytes()
    written(ocrc, page(line("better", 20, 20), picture="once.pdf", replaces=True))
    assert words("out.pdf") == [["better"]]


@pytest.mark.parametrize(
    ("typed", "covered", "found"),
    [("new", False, ["new"]), ("new", True, ["new"]), ("xyz", False, ["new", "xyz"])],
)
def test_a_new_reading_does_not_repeat_typed_words(ocrc, typed, covered, found):
    scan_with(**{"before" if covered else "after": text(typed)})
    written(ocrc, *read("in.pdf", 1, replaces=True, typed_words=line(typed, 22, 22)["words"]))
    assert words("out.pdf") == [found]


def signed_pdf(catalog):
    pdf = Pdf()
    value = pdf.add("/Type /Sig /ByteRange [0 1 2 3] /Contents <00>")
    field = pdf.add(f"/Subtype /Widget /Rect [0 0 0 0] /FT /Sig /T (s) /V {value}")
    pdf.page(SIZE, entries=f"/Annots [{field}]" if "{field}" in catalog else "")
    pdf.save("signed.pdf", catalog.format(value=value, field=field))


@pytest.mark.parametrize("catalog", ["/AcroForm <</Fields [{field}]>>", "/Perms <</UR3 {value}>>"])
def test_a_signed_pdf_is_copied_or_refused(ocrc, catalog):
    signed_pdf(catalog)
    assert write(ocrc, "pdf", page(picture="signed.pdf")) == Path("signed.pdf").read_bytes()
    assert "signed.pdf: the PDF is signed" in refusal(ocrc, *read("signed.pdf", 1))
    tool("qpdf", "--remove-restrictions", "signed.pdf", "unsigned.pdf")  # as the message advises
    (result,) = pdfium.PdfDocument(write(ocrc, "pdf", *read("unsigned.pdf", 1)))
    assert result.get_textpage().get_text_range().split() == ["new"]


def test_joined_files_keep_their_own_links_names_and_tags(ocrc):
    rich_pdf("a.pdf", "a")
    rich_pdf("b.pdf", "b")
    written(ocrc, *read("a.pdf", 1, 3), page(WORD), *read("b.pdf", 1))
    assert words("out.pdf") == [["new"], ["typed"], ["new"], ["new"], ["new"], ["typed"], []]
    joined = looks("out.pdf")
    assert joined[:3] + joined[4:] == looks("a.pdf") + looks("b.pdf")
    assert holdings("out.pdf") == {
        "links": [2, 2, 1, 6, 6, 5],
        "bookmarks": [("start a", 0, ("end a", 2)), ("start b", 4, ("end b", 6))],
        "labels": ["i", "a-1", "a-2", "4", "i", "b-1", "b-2"],
        "attachments": [b"data a", b"data b"],
        "fields": {
            "total": "sum a",
            "address.street": "road a",
            "total_2": "sum b",
            "address_2.street": "road b",
        },
        "layers off": ["layer a", "layer b"],
        "tags": [
            (name, "/Figure", number)
            for name, number in [("front a", 0), ("back a", 2), ("front b", 4), ("back b", 6)]
        ],
        "title": "title a",
        "xmp": None,  # the picture's page is not PDF/A
    }
    form = parsed("out.pdf").root_object["/AcroForm"]
    assert [field["/DA"] for field in form["/Fields"]] == 2 * ["/F 9 Tf"] + 2 * ["/F_2 9 Tf"]
    assert list(form["/DR"]["/Font"]) == ["/F", "/F_2"]


@pytest.mark.parametrize(
    ("claim", "kept"),
    [(b"<pdfaid:part>2</pdfaid:part><pdfaid:conformance>B</", STANDARD + b"a"), (b"", None)],
)
def test_a_joined_file_claims_a_standard_only_if_all_its_parts_do(ocrc, claim, kept):
    rich_pdf("a.pdf", "a")
    rich_pdf("b.pdf", "b", claim)
    assert holdings(written(ocrc, *read("a.pdf", 1), *read("b.pdf", 1)))["xmp"] == kept


@pytest.mark.parametrize("second", [b"one", b"other"])
def test_a_joined_file_keeps_a_colour_profile_only_if_all_its_parts_have_it(ocrc, second):
    for name, profile in [("a.pdf", b"one"), ("b.pdf", second)]:
        pdf = Pdf()
        pdf.page(SIZE)
        pdf.save(name, f"/OutputIntents [<< /DestOutputProfile {pdf.add('/N 3', profile)} >>]")
    written(ocrc, *read("a.pdf", 1), *read("b.pdf", 1))
    assert ("/OutputIntents" in parsed("out.pdf").root_object) == (second == b"one")


def test_a_long_chain_of_bookmarks_is_joined(ocrc):
    pdf = Pdf()
    pdf.page(SIZE)
    root, *marks = pdf.reserve(40001)
    for mark, after in zip(marks, [*marks[1:], "null"], strict=True):
        pdf.add(f"/Title (m) /Parent {root} /Next {after}", into=mark)
    pdf.add(f"/First {marks[0]} /Last {marks[-1]}", into=root)
    pdf.save("in.pdf", f"/Outlines {root}")
    assert write(ocrc, "pdf", *read("in.pdf", 1), page()).count(b"/Title (m)") == len(marks)


@pytest.mark.parametrize("lost", ["signature", "encryption", "XFA form"])
def test_a_join_that_would_lose_something_is_refused(ocrc, lost):
    signed_pdf("/AcroForm <</XFA []>>" if lost == "XFA form" else "/Perms <</DocMDP {value}>>")
    if lost == "encryption":
        scan_with()
        tool("qpdf", "--encrypt", "--owner-password=o", "--bits=256", "--", "in.pdf", "signed.pdf")
    for pages in [(page(), page(picture="signed.pdf", name="s.pdf"))[::step] for step in (1, -1)]:
        message = refusal(ocrc, *pages)
        assert f"s.pdf: the PDF would lose its {lost}" in message and "-o DIR/" in message


def test_one_page_alone_takes_nothing_of_the_others(ocrc):
    rich_pdf("in.pdf", "a")
    written(ocrc, *read("in.pdf", 3, alone=True))
    assert words("out.pdf") == [["new"]]
    assert looks("out.pdf") == looks("in.pdf")[2:]
    assert holdings("out.pdf") == holdings("in.pdf") | {
        "links": [],
        "bookmarks": [("start a", None, ("end a", 0))],
        "labels": ["a-2"],
        "fields": {"address.street": "road a"},
        "tags": [("back a", "/Figure", 0)],
    }
    content = Path("out.pdf").read_bytes()
    assert content.count(b"/Subtype /Image") == 1
    assert not any(other in content for other in (b"typed", b"sum a", b"front a"))
    assert holdings(written(ocrc, *read("in.pdf", 1, alone=True)))["links"] == []


def test_one_page_alone_leaves_pictures_that_were_listed_for_all_pages(ocrc):
    pdf = Pdf()
    for drawn in [pdf.draw(pdf.grey(GRADIENT.rotate(n)), SIZE) for n in range(3)]:
        pdf.pages.append(
            pdf.add(f"/Type /Page /Parent 2 0 R /Contents {pdf.add('', drawn.encode())}")
        )
    pdf.save("in.pdf", tree=f"/MediaBox [0 0 200 100] {pdf.resources()}")
    assert write(ocrc, "pdf", *read("in.pdf", 2, alone=True)).count(b"/Subtype /Image") == 1
    assert looks("written") == looks("in.pdf")[1:2]


def lettered(words):
    picture = Image.new("L", (320, 64), "white")
    ImageDraw.Draw(picture).text((12, 12), words, font=ImageFont.load_default(30))
    return picture


def test_the_program_copies_a_page_that_it_cannot_read_and_then_changes_nothing(ocrc):
    pdf = Pdf()
    pdf.page(SIZE, pdf.draw(pdf.picture(SIZE, b"not a JPEG", "/Filter /DCTDecode"), SIZE))
    pdf.scan(lettered("Green tea"), 144)
    pdf.save("in.pdf")
    for source, target in [("in.pdf", "once.pdf"), ("once.pdf", "twice.pdf")]:
        done = ocrc("read", "--model", "latin-mini", source, "-o", target, status=1)
        assert f"{source}, page 1" in done.stderr
    content = Path("once.pdf").read_bytes()
    texts = [one.get_textpage().get_text_range().strip() for one in pdfium.PdfDocument(content)]
    assert texts == ["", "Green tea"]
    assert b"not a JPEG" in content
    assert Path("twice.pdf").read_bytes() == content


def test_the_program_keeps_an_earlier_reading_unless_told_to_read_again(ocrc):
    pdf = Pdf()
    scan = pdf.draw(pdf.grey(lettered("Green tea")), (160, 32), (0, 30))
    poor = "BT /F 16 Tf 3 Tr 6 40 Td (Grcen lea) Tj 0 Tr ET "
    pdf.page((160, 62), scan + poor + text("Page 12"))
    pdf.save("in.pdf")

    def run(source, target, *options):
        ocrc("read", "--model", "latin-mini", source, "-o", target, *options)
        return Path(target).read_bytes()

    assert run("in.pdf", "same.pdf") == Path("in.pdf").read_bytes()
    again = run("in.pdf", "again.pdf", "--ocr", "always")
    assert words("again.pdf") == [["12", "Green", "Page", "tea"]]
    assert looks("again.pdf") == looks("in.pdf")
    assert run("again.pdf", "twice.pdf", "--ocr", "always") == again


def test_the_program_puts_text_on_a_page_with_a_unit_of_its_own(ocrc):
    def place(unit):
        pdf = Pdf()
        size = (160 / unit, 32 / unit)
        pdf.page(size, pdf.draw(pdf.grey(lettered("Green tea")), size), f"/UserUnit {unit}")
        ocrc("read", "--model", "latin-mini", pdf.save("in.pdf"), "-o", "out.pdf")
        assert words("out.pdf") == [["Green", "tea"]]
        (result,) = pdfium.PdfDocument(Path("out.pdf").read_bytes())
        return [unit * side for side in result.get_textpage().get_charbox(6)]

    assert place(4) == pytest.approx(place(1), abs=1)
