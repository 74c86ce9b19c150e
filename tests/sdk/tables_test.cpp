#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "sdk/document/tables/table.h"

namespace ocrc::sdk {
namespace {

using Texts = std::vector<std::string>;

constexpr float kLetter = 9;
constexpr float kHeight = 20;
constexpr float kPitch = 24;
constexpr float kMargin = 100;

// Sets a page as a typewriter would: two spaces end a line, and "_" stands for a space within one.
// A "|" is a piece of an upright rule. A row of "-" is a level rule, which takes no room.
class Typesetter {
 public:
  Page page{.width = 1200, .height = 1600};

  explicit Typesetter(const Texts& rows) {
    for (const std::string& row : rows) {
      if (row.find("---") == std::string::npos) {
        add_text(row);
        top_ += kPitch;
        continue;
      }
      for (size_t first = 0, end = 0; (first = row.find('-', end)) != std::string::npos;) {
        end = std::min(row.find(' ', first), row.size());
        add_rule(x_of(first), top_, x_of(end), top_ + 1);
      }
    }
  }

 private:
  static float x_of(size_t column) { return kMargin + kLetter * static_cast<float>(column); }
  Quad box_of(size_t first, size_t end) const {
    const float top = top_ + (kPitch - kHeight) / 2;
    const float bottom = top + kHeight;
    return {{{x_of(first), top}, {x_of(end), top}, {x_of(end), bottom}, {x_of(first), bottom}}};
  }
  void add_rule(float left, float top, float right, float bottom) {
    page.marks.push_back(
        {OCRC_MARK_RULE, {{left, top}, {right, top}, {right, bottom}, {left, bottom}}});
  }

  void add_text(const std::string& row) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (row[i] == '|') add_rule(x_of(i) + 4, top_, x_of(i) + 5, top_ + kPitch);
    }
    for (size_t first = 0, end = 0;
         (first = row.find_first_not_of(" |", end)) != std::string::npos;) {
      end = std::min({row.find("  ", first), row.find(" |", first), row.size()});
      Line& line = page.lines.emplace_back();
      line.box = box_of(first, end);
      line.row = static_cast<uint32_t>(top_ / kPitch);
      line.font_size = 10;
      for (size_t i = first; i < end; ++i) {
        if (row[i] == ' ' || row[i] == '_') continue;
        if (i == first || row[i - 1] == ' ' || row[i - 1] == '_') {
          if (i > first) line.text += ' ';
          line.words.emplace_back().box = box_of(i, std::min(end, row.find_first_of(" _", i)));
        }
        line.text += row[i];
        line.words.back().text += row[i];
        line.words.back().characters.push_back({{row[i]}, 1, box_of(i, i + 1)});
      }
    }
  }

  float top_ = kMargin;
};

Page page_of(const Texts& rows) { return Typesetter(rows).page; }

// Cells part with "|", and one that spans ends in its size. A header's rows start with "#".
Texts rows_of(const Table& table, const Page& page) {
  Texts rows(table.row_count);
  uint32_t places = 0;
  for (const TableCell& cell : table.cells) {
    std::string& row = rows[cell.row];
    row += row.empty() && cell.row < table.header_rows ? '#' : '|';
    for (const LinePart& part : cell.parts) {
      if (&part != cell.parts.data()) row += ' ';
      row += page.lines[part.line].text.substr(part.text_offset, part.text_size);
    }
    if (cell.row_span * cell.column_span > 1)
      row += "<" + std::to_string(cell.row_span) + "x" + std::to_string(cell.column_span) + ">";
    places += cell.row_span * cell.column_span;
  }
  CHECK(places == table.row_count * table.column_count);
  return rows;
}

Texts only_table(const Page& page) {
  const std::vector<Table> tables = find_tables(page);
  REQUIRE(tables.size() == 1);
  return rows_of(tables[0], page);
}

// As if it had been read from a picture in which each point lies elsewhere.
Page moved(Page page, const auto& move) {
  const auto move_box = [&](auto& box) {
    for (ocrc_point& corner : box) corner = move(corner);
  };
  for (ocrc_mark& mark : page.marks) move_box(mark.box);
  for (Line& line : page.lines) {
    line.font_size = 0;
    move_box(line.box);
    for (Word& word : line.words) {
      move_box(word.box);
      for (TextSpan& character : word.characters) move_box(character.box);
    }
  }
  return page;
}

// clang-format off
const Texts kRuled = {
    "Table 1: Harvests",
    "-----------------------------------------",
    "| Orchard      | Apples                 |",
    "               --------------------------",
    "|              | Early      | Late      |",
    "-----------------------------------------",
    "| North slope  | 12         |           |",
    "               --------------------------",
    "|              | 14         | 7         |",
    "-----------------------------------------",
    "| Mill         | Sold at    | 30        |",
    "| Meadow       | Market     |           |",
    "-----------------------------------------",
    "| Harbour      | Not counted this year  |",
    "-----------------------------------------",
    "Source: the growers",
};
const Texts kRuledCells = {
    "#Orchard<2x1>|Apples<1x2>",
    "#Early|Late",
    "|North slope<2x1>|12|",
    "|14|7",
    "|Mill Meadow|Sold at Market|30",
    "|Harbour|Not counted this year<1x2>",
};

const Texts kInvoice = {
    "Description                  Qty       Debit     Credit",
    "Consulting in March, with      1    1,200.00",
    "travel",
    "Refund of deposit              1                 300.00",
    "Licence fee                    7       45.50",
    "Total                               1,245.50     300.00",
};
const Texts kInvoiceCells = {
    "#Description|Qty|Debit|Credit",
    "|Consulting in March, with travel|1|1,200.00|",
    "|Refund of deposit|1||300.00",
    "|Licence fee|7|45.50|",
    "|Total||1,245.50|300.00",
};

TEST_CASE("a ruled table has its spans, wrapped and empty cells, but no caption or note") {
  CHECK(only_table(page_of(kRuled)) == kRuledCells);
}

TEST_CASE("an unruled table keeps each amount in its column") {
  CHECK(only_table(page_of(kInvoice)) == kInvoiceCells);
}

TEST_CASE("short rules show what a heading stands over, and rows need none") {
  CHECK(only_table(page_of({
      "-------------------------------------------------",
      "                Boats               Carts",
      "                -----------------   -------------",
      "Harbour         1998    1999  2000  1999     2000",
      "-------------------------------------------------",
      "Northern",
      "  Saddle          12      14    15     3        4",
      "  Ribbon           8       -    11     5        6",
      "-------------------------------------------------",
      "Counted in spring.",
  })) == Texts{
      "#Harbour<2x1>|Boats<1x3>|Carts<1x2>",
      "#1998|1999|2000|1999|2000",
      "|Northern|||||",
      "|Saddle|12|14|15|3|4",
      "|Ribbon|8|-|11|5|6",
  });
}

TEST_CASE("a label in the middle of a ruled group spans its rows") {
  CHECK(only_table(page_of({
      "Port     Boat     Crew",
      "----------------------",
      "         Gull        4",
      "North    Tern        6",
      "         Skua        3",
      "----------------------",
      "South    Wren        2",
      "----------------------",
  })) == Texts{"#Port|Boat|Crew", "|North<3x1>|Gull|4", "|Tern|6", "|Skua|3", "|South|Wren|2"});
}

TEST_CASE("a receipt's items part from its heading, and keep their second lines") {
  const Page page = page_of({
      "Till                      4",
      "No     Item             Price",
      "12     BLACK PEPPER     3.10",
      "       GROUND",
      "15     SALT             0.80",
      "31     CANDLES          2.45",
  });
  CHECK(only_table(page) == Texts{"#No|Item|Price", "|12|BLACK PEPPER GROUND|3.10", "|15|SALT|0.80",
                                  "|31|CANDLES|2.45"});
}

TEST_CASE("a row of values stays out of the header where the rule between them is missed") {
  CHECK(only_table(page_of({
      "----------------------",
      "Port     Boats    Crew",
      "North        3      14",
      "----------------------",
      "South        2       9",
      "----------------------",
  })) == Texts{"#Port|Boats|Crew", "|North|3|14", "|South|2|9"});
}

TEST_CASE("a line that runs over several cells is cut between its words") {
  CHECK(only_table(page_of({
      "Item       Weight   Price",
      "Copper___1,204.50 4,010.25",
      "Timber      17.25     3.10",
      "Marble   9,330.00 1,118.75",
      "Silver       2.00    88.00",
  })) == Texts{"#Item|Weight|Price", "|Copper|1,204.50|4,010.25", "|Timber|17.25|3.10",
               "|Marble|9,330.00|1,118.75", "|Silver|2.00|88.00"});
}

TEST_CASE("leaders, and the gap after a currency sign, are no columns") {
  const Page page = page_of({
      "Candles.................$    12.00",
      "Lanterns . . . . . . .  $ 1,140.00",
      "Pepper  ..............  $     3.50",
  });
  CHECK(only_table(page) == Texts{"|Candles|$ 12.00", "|Lanterns|$ 1,140.00", "|Pepper|$ 3.50"});
  CHECK(find_tables(page)[0].lines.size() == page.lines.size());
}

TEST_CASE("prose beside a table stays out of it") {
  CHECK(only_table(page_of({
      "The market opens early on most days and     Stall     Rent",
      "closes when the last boat has left, so      Fish      12.50",
      "that nobody needs to carry goods home.      Bread      8.00",
      "Rents are paid weekly, to the warden of     Wool       9.25",
      "the harbour, who keeps the only ledger.",
  })) == Texts{"#Stall|Rent", "|Fish|12.50", "|Bread|8.00", "|Wool|9.25"});
}

TEST_CASE("other text in columns is no table") {
  const Texts rows = GENERATE(
      Texts{"The market opens early on most days    Rents are paid weekly to the warden",
            "and closes when the last boat has      of the harbour, who keeps the only",
            "left, so that nobody carries goods     ledger in a chest under the stairs",
            "home again in the dark of winter.      of the old tower by the bridge."},
      Texts{"1.   Light the lantern", "2.   Open the gate", "3.   Ring the bell", "4.   Wait"},
      Texts{"*   Copper     *   Timber", "*   Silver     *   Marble", "*   Pepper     *   Wool"},
      Texts{"------------------------------------------",
            "| The gate is shut at dusk, and whoever  |",
            "| comes later must wait for the morning. |",
            "------------------------------------------"},
      Texts{"int sum = 0;       // so far", "int count = 3;     // of boats",
            "add(sum, count);   // once", "print(sum);        // and stop"},
      Texts{"a + b = c          (1)", "c - b = a          (2)", "c - a = b          (3)"},
      Texts{"     -------------------------",
            "40   |       |       | 38    |",
            "     -------------------------",
            "30   |       | 27    |       |",
            "     -------------------------",
            "20   | 16    |       |       |",
            "     -------------------------",
            "10   |       |       |       |",
            "     -------------------------",
            "       May     June    July"});
  // clang-format on
  CAPTURE(rows);
  CHECK(find_tables(page_of(rows)).empty());
}

TEST_CASE("a table is the same on a skewed, turned or photographed page") {
  const auto [rows, cells] =
      GENERATE(std::pair(kRuled, kRuledCells), std::pair(kInvoice, kInvoiceCells));
  for (const int degrees : {4, -11, 92, 180, 265}) {
    CAPTURE(degrees);
    const TextFrame frame(static_cast<float>(degrees) / 90 * kQuarterTurn);
    Page page = moved(page_of(rows), [&](ocrc_point p) { return frame.to_picture(p); });
    page.turn = (degrees + 45) / 90 * 90;
    CHECK(only_table(page) == cells);
    const Table table = find_tables(page)[0];
    const TableCell& last = table.cells.back();
    const Bounds text = bounds_in(frame, page.lines[last.parts[0].line].box);
    const Bounds cell = bounds_in(frame, last.box);
    CHECK((cell.left < text.left && cell.top < text.top && cell.right > text.right - 1));
  }
  CHECK(only_table(moved(page_of(rows), [](ocrc_point p) {
          const float depth = 1 + p.x / 1500;
          return ocrc_point{p.x / depth, 600 + (p.y - 600) / depth};
        })) == cells);
}

TEST_CASE("a table of 10,000 cells is whole") {
  Texts rows(500);
  for (size_t i = 0; i < 10'000; ++i) rows[i / 20] += std::to_string(10'000 + i * 7) + "   ";
  const std::vector<Table> tables = find_tables(page_of(rows));
  REQUIRE(tables.size() == 1);
  CHECK(tables[0].row_count == 500);
  CHECK(tables[0].column_count == 20);
}

TEST_CASE("a table continues one that has its columns, unless it has a header of its own") {
  const Page first = page_of({"Stall     Rent", "Fish     12.50", "Bread     8.00"});
  const TableEnd end = end_of(find_tables(first).at(0), first);
  const auto after = [&](const Texts& rows) {
    const Page page = page_of(rows);
    const Continuation found = continuation_of(end, find_tables(page).at(0), page);
    return std::pair(found.continues, found.repeated_rows);
  };
  CHECK(after({"Stall     Rent", "Wool      9.25", "Salt      1.00"}) == std::pair(true, 1U));
  CHECK(after({"Wool      9.25", "Salt      1.00", "Rope      4.00"}) == std::pair(true, 0U));
  CHECK(after({"Boat      Toll", "Gull      9.25", "Tern      1.00"}) == std::pair(false, 0U));
  CHECK(after({"Wool   9   25", "Salt   1   10", "Rope   4   70"}) == std::pair(false, 0U));
}

}  // namespace
}  // namespace ocrc::sdk
