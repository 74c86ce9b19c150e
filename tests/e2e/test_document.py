"""The blocks of a document, on pages that are typeset here."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from made_up_pages import line, page, write
from typeset import LEFT, PROSE, TOP, Rendered, Sheets, as_picture, wrapped

PRICES = [["Fare", "Single", "Return"], ["Adult", "4.50", "8.00"], ["Child", "2.25", "4.00"]]


def pages_of(ocrc, file, *flags):
    rows = ocrc("read", file, "--format", "json", *flags).stdout.splitlines()
    return [json.loads(row) for row in rows]


def blocks_of(ocrc, file):
    return [(b["type"], b.get("text")) for page in pages_of(ocrc, file) for b in page["blocks"]]


def parts_of(ocrc, file, *flags):
    return Rendered(ocrc("read", file, "--format", "markdown", *flags).stdout).parts


def report():
    sheets = Sheets()
    sheets.put("Harbour Board, yearly report", LEFT, 40, 8)
    sheets.heading("Island ferries", 20)
    sheets.heading("1 The crossing")
    sheets.paragraph(PROSE[0], indent=15, after=0)
    sheets.paragraph(PROSE[1], indent=15)
    sheets.heading("1.1 What to bring", 12)
    sheets.item("1.", "A warm coat, since the cabin is small and on a busy day there is no room.")
    sheets.item("2.", "Food for the day")
    sheets.y += 8
    sheets.heading("2 Freight")
    sheets.paragraph(PROSE[2])
    sheets.put("7", 208, 560, 9)
    return sheets.save()


REPORT = [
    ("h1", "Island ferries"),
    ("h2", "1 The crossing"),
    ("p", PROSE[0]),
    ("p", PROSE[1]),
    ("h3", "1.1 What to bring"),
    ("ol li", "A warm coat, since the cabin is small and on a busy day there is no room."),
    ("ol li", "Food for the day"),
    ("h2", "2 Freight"),
    ("p", PROSE[2]),
]


def test_a_typed_page_becomes_markdown(ocrc):
    assert parts_of(ocrc, report()) == REPORT


def test_a_picture_of_it_gives_the_same(ocrc):
    flags = "--model", "pp-ocrv6-tiny", "--device", "cpu"
    assert parts_of(ocrc, as_picture(report()), *flags) == REPORT


def test_every_line_is_in_one_block(ocrc):
    (read,) = pages_of(ocrc, report())
    used = sorted(index for block in read["blocks"] for index in block["lines"])
    assert used == list(range(len(read["lines"])))
    furniture = [block["text"] for block in read["blocks"] if block["type"] == "furniture"]
    assert furniture == ["Harbour Board, yearly report", "7"]


def test_with_the_stage_off_there_are_only_lines(ocrc):
    (read,) = pages_of(ocrc, report(), "--skip", "document")
    text = ocrc("read", "typed.pdf", "typed.pdf", "--skip", "document").stdout
    assert "blocks" not in read
    assert text == 2 * "".join(line["text"] + "\n" for line in read["lines"])


def test_plain_text_has_tabs_empty_lines_and_form_feeds(ocrc):
    sheets = Sheets()
    sheets.heading("Fares")
    sheets.table([*PRICES, ["Dog", "", "1.00"]])
    sheets.turn()
    sheets.item("•", "Cash")
    sheets.item("•", "Card")
    assert ocrc("read", sheets.save()).stdout == (
        "Fares\n\nFare\tSingle\tReturn\nAdult\t4.50\t8.00\nChild\t2.25\t4.00\nDog\t\t1.00\n"
        "\f• Cash\n• Card\n"
    )


def test_a_heading_has_one_level_through_a_file(ocrc):
    sheets = Sheets()
    for sizes in [(20, 14), (14,), (), (), (11.5,), (14, 11.5), (20,)]:
        for size in sizes:
            sheets.heading(f"In {size} points", size)
            sheets.paragraph(PROSE[0])
        sheets.paragraph(PROSE[1])
        sheets.turn()
    headings = {part for part in parts_of(ocrc, sheets.save()) if part[0] != "p"}
    assert headings == {("h1", "In 20 points"), ("h2", "In 14 points"), ("h3", "In 11.5 points")}


def test_lists_nest_and_keep_their_numbers(ocrc):
    sheets = Sheets()
    sheets.paragraph(PROSE[0])
    sheets.item("1.", "Buy a ticket")
    sheets.item("•", PROSE[1], 2)
    sheets.item("(a)", "on the quay", 3)
    sheets.item("(b)", "on board", 3)
    sheets.item("•", "Keep it", 2)
    sheets.item("2.", "Wait")
    sheets.item("7.", "Go ashore")
    rendered = Rendered(ocrc("read", sheets.save(), "-f", "markdown").stdout)
    assert rendered.parts[1:] == [
        ("ol li", "Buy a ticket"),
        ("ol li ul li", PROSE[1]),
        ("ol li ul li ul li", "(a) on the quay"),
        ("ol li ul li ul li", "(b) on board"),
        ("ol li ul li", "Keep it"),
        ("ol li", "Wait"),
        ("ol li", "Go ashore"),
    ]
    assert '<ol start="7">' in rendered.html


def test_a_paragraph_is_joined_over_columns_pages_notes_and_furniture(ocrc):
    whole = " ".join(PROSE).replace(". ", "; ").lower().capitalize()
    rows = wrapped(whole, 150)
    sheets = Sheets()
    for number, columns in enumerate([(rows[:6], rows[6:12]), (rows[12:],)], 1):
        sheets.put("Tides and Timetables", LEFT, 40)
        sheets.put(str(number), 208, 560)
        for column, text in enumerate(columns):
            sheets.x, sheets.y = LEFT + 170 * column, TOP
            sheets.rows(text)
        if number == 1:
            sheets.rule(LEFT, 500, LEFT + 80, 500)
            sheets.put("1 Except on Sundays.", LEFT, 512, 8)
        sheets.turn()
    assert parts_of(ocrc, sheets.save()) == [("p", whole), ("p", "1 Except on Sundays.")]
    second = pages_of(ocrc, "typed.pdf")[1]["blocks"]
    assert [block.get("continues") for block in second] == [None, True, None]


JOINS = [
    ("inter-", "national", "international"),
    ("Anglo-", "Saxon", "Anglo-Saxon"),
    ("well-", "known", "well-known"),
    ("state-of-", "the-art", "state-of-the-art"),
    ("COVID-", "19", "COVID-19"),
    ("1990-", "95", "1990-95"),
    ("pre-", "and post-war", "pre- and post-war"),
    ("co-", "operate or co-operate", "co-operate or co-operate"),
    ("https://example.org/a-", "b/c", "https://example.org/a-b/c"),
    ("so—", "then", "so—then"),
]


def test_hyphens_are_undone_unless_they_are_real(ocrc):
    start, end = "This is a row that runs right across the column and ends in", "as it goes on."
    sheets = Sheets((520, 700))
    for before, after, _ in JOINS:
        sheets.rows([f"{start} {before}", f"{after} {end}"], after=20)
    joined = [("paragraph", f"{start} {whole} {end}") for *_, whole in JOINS]
    assert blocks_of(ocrc, sheets.save()) == joined


@pytest.mark.parametrize(
    ("rows", "space"),
    [
        (
            [
                "渡船每天早上七点从北码头出发开往对岸的小",
                "岛，全程大约需要一个小时，遇到大风则使用",
                "GPS 导航。",
            ],
            "",
        ),
        (["フェリーは毎朝七時に北の桟橋を出発して島", "へ向かいます。"], ""),
        (["여객선은 매일 아침 일곱 시에 북쪽 부두를", "떠납니다."], " "),
    ],
)
def test_only_scripts_with_spaces_get_one(ocrc, rows, space):
    lines = [line(row, 40, 200 + 26 * index) for index, row in enumerate(rows)]
    assert write(ocrc, "markdown", page(*lines)).decode() == space.join(rows) + "\n"


def test_an_address_keeps_its_lines(ocrc):
    sheets = Sheets()
    sheets.rows(["Harbour Board", "12 North Quay", "Oban PA34 4DB"], after=16)
    sheets.paragraph(PROSE[0])
    assert blocks_of(ocrc, sheets.save()) == [
        ("paragraph", "Harbour Board\n12 North Quay\nOban PA34 4DB"),
        ("paragraph", PROSE[0]),
    ]


def test_a_chart_stays_out_of_the_paragraph_that_passes_round_it(ocrc):
    rows = wrapped(PROSE[0])
    sheets = Sheets()
    sheets.rows(rows[:2])
    sheets.chart([40, 70, 55, 90], ["2021", "2022", "2023", "2024"])
    sheets.rows(["Figure 1: Crossings in each year"], 9)
    sheets.rows(rows[2:])
    sheets.paragraph(PROSE[1])
    assert parts_of(ocrc, sheets.save()) == [
        ("p", PROSE[0]),
        ("comment", "figure"),
        ("p", "Figure 1: Crossings in each year"),
        ("p", PROSE[1]),
    ]
    assert blocks_of(ocrc, "typed.pdf")[1:3] == [
        ("figure", "2021\t2022\t2023\t2024"),
        ("caption", "Figure 1: Crossings in each year"),
    ]


def test_a_formula_is_a_figure_and_a_listing_is_code(ocrc):
    code = ["def fare(age):", "    if age < 16:", "        return 2.25", "    return 4.5 # ```"]
    sheets = Sheets()
    sheets.paragraph(PROSE[0])
    sheets.put("(1)", 355, sheets.y + 12.5)
    sheets.rows(["t = d / (v + c) + k"], indent=110)
    sheets.paragraph(PROSE[1])
    for row in code:
        sheets.rows([row.strip()], font="fixed", indent=6 * (len(row) - len(row.strip())), after=0)
    sheets.y += 8
    sheets.paragraph("Table 3 shows that a fare = 4.50 is usual. " + PROSE[2])
    assert parts_of(ocrc, sheets.save())[1:] == [
        ("comment", "formula"),
        ("p", PROSE[1]),
        ("pre code", "\n".join(code)),
        ("p", "Table 3 shows that a fare = 4.50 is usual. " + PROSE[2]),
    ]
    assert "caption" not in dict(blocks_of(ocrc, "typed.pdf"))


def test_a_running_head_in_the_bodys_font_is_found_by_repetition(ocrc):
    sheets = Sheets()
    for number in range(4):
        sheets.put(["Tides and Timetables", "The Harbour Board"][number % 2], LEFT, 60)
        sheets.paragraph(PROSE[number % 3])
        sheets.put(f"Sheet {number + 11} of the survey", LEFT, 545)
        sheets.turn()
    assert parts_of(ocrc, sheets.save()) == [("p", PROSE[number % 3]) for number in range(4)]


@pytest.mark.parametrize("size", [(200, 420), (420, 595)], ids=["receipt", "form"])
def test_the_first_and_last_lines_of_receipts_and_forms_are_body(ocrc, size):
    sheets = Sheets(size)
    for number in range(3):
        sheets.put("Quayside Stores", 30, 20, 8)
        sheets.rows([f"Order: {number + 41}", "Till: 2", "Served by: Kim", "Paid: cash"])
        sheets.put("Thank you", 30, size[1] - 12, 8)
        sheets.turn()
    assert "furniture" not in dict(blocks_of(ocrc, sheets.save()))


def long_table():
    sheets = Sheets()
    for number in range(3):
        sheets.put(f"Page {number + 1} of 3", 190, 565, 8)
        rows = [[f"Route {n}", f"{n}.50", f"-{n}"] for n in range(4 * number, 4 * number + 4)]
        sheets.table([PRICES[0], *rows])
        sheets.turn()
    return sheets.save(), [PRICES[0], *([f"Route {n}", f"{n}.50", f"-{n}"] for n in range(12))]


def test_a_table_goes_on_over_pages(ocrc):
    file, rows = long_table()
    assert parts_of(ocrc, file) == [
        ("table thead tr th" if row is rows[0] else "table tbody tr td", cell)
        for row in rows
        for cell in row
    ]
    assert ocrc("read", file, "-f", "csv").stdout.splitlines() == [",".join(row) for row in rows]


def test_nothing_goes_on_from_one_file_to_the_next(ocrc):
    sheets = Sheets()
    sheets.table(PRICES)
    file = sheets.save()
    one = "".join(",".join(row) + "\n" for row in PRICES)
    assert ocrc("read", file, file, "-f", "csv").stdout == f"{one}\n{one}"


def test_cells_point_to_their_lines(ocrc):
    sheets = Sheets()
    sheets.table(PRICES)
    (read,) = pages_of(ocrc, sheets.save())
    (table,) = read["blocks"]
    assert (table["rows"], table["columns"], table["header_rows"]) == (3, 3, 1)
    for cell in table["cells"]:
        (index,) = cell["lines"]
        assert cell["text"] == read["lines"][index]["text"] == PRICES[cell["row"]][cell["column"]]


def test_shading_parts_cells_but_not_the_lines_of_one(ocrc):
    sheets = Sheets()
    rows = [["Boat", "Port"], ["Gull\nTern", "Leith\nWick"], ["Skua\nWren", "Oban\nMull"]]
    for index, row in enumerate(rows):
        for column, cell in enumerate(row):
            left, top = LEFT + 82 * column, TOP + 28 * index
            for number, words in enumerate([*cell.split("\n"), ""][:2]):  # a box for each line
                bottom = top + 14 * (number + 1)
                box = f"{left} {sheets.size[1] - bottom} 80 14 re f"
                sheets.content += f"q {0.9 - index % 2 / 10} g {box} Q "
                sheets.put(words, left + 4, bottom - 4, 9)
    found = ocrc("read", sheets.save(), "-f", "csv").stdout
    assert found == "Boat,Port\nGull Tern,Leith Wick\nSkua Wren,Oban Mull\n"


def peak_kibibytes(ocrc, *arguments):
    """Of the program itself, and not of the Python that it is forked from."""
    command = [ocrc.path, "read", *arguments]
    with subprocess.Popen(command, env=ocrc.environment, stdout=subprocess.PIPE) as program:
        peak = 0
        while program.stdout.read(4096):
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{program.pid}/status").read_text())
            peak = int(found[1]) if found else peak
    assert program.returncode == 0 and peak > 0
    return peak


@pytest.mark.full
def test_memory_stays_flat_over_2000_pages(ocrc):
    peaks = []
    for count in 600, 2000:
        sheets = Sheets()
        for number in range(count):
            sheets.put(str(number + 1), 208, 560)
            sheets.heading(f"Part {number}")
            for words in 2 * PROSE:
                sheets.paragraph(words)
            sheets.table(PRICES)
            sheets.turn()
        peaks.append(peak_kibibytes(ocrc, sheets.save(), "-f", "markdown"))
    assert peaks[1] < peaks[0] + 8192


def test_a_page_of_10000_cells_is_one_table(ocrc):
    sheets = Sheets((1800, 4700))
    rows = [[str(40 * row + column) for column in range(40)] for row in range(250)]
    sheets.table(rows, width=42, has_header=False)
    written = ocrc("read", sheets.save(), "-f", "csv").stdout
    assert written.splitlines() == [",".join(row) for row in rows]


def test_a_picture_shows_bold_headings_and_bullets_that_are_not_read(ocrc):
    sheets = Sheets()
    sheets.heading("What to bring", 10)
    sheets.paragraph(PROSE[0])
    for words in PROSE[1:]:
        sheets.item("•", words)
    flags = "--model", "pp-ocrv6-tiny", "--device", "cpu", "--deny", "•·●"
    assert parts_of(ocrc, as_picture(sheets.save()), *flags) == [
        ("h1", "What to bring"),
        ("p", PROSE[0]),
        *(("ul li", words) for words in PROSE[1:]),
    ]


def test_long_lines_that_are_no_sentences_stay_apart(ocrc):
    rows = ["IBAN GB33 BUKB 2020 1555 5555 55, reference 2024-0011 ab", "Due 17 March"]
    sheets = Sheets()
    sheets.rows(rows)
    assert blocks_of(ocrc, sheets.save()) == [("paragraph", "\n".join(rows))]
