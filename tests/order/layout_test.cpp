#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <set>

#include "tests/order/test_page.h"

namespace ocrc::test {
namespace {

using namespace runtime;

constexpr float kPitch = TestPage::kPitch;

// Runs the rest of a test on several pages, each with other line ends and other noise.
#define EACH_SEED GENERATE(range(0U, 10U))

const std::vector<Cells> kPrices = {{"Green tea", "2", "4.50"},
                                    {"Rye bread, sliced", "1", "3.20"},
                                    {"Olive oil", "3", "21.00"},
                                    {"Salted butter", "1", "2.75"},
                                    {"", "", "31.45"}};
const Cells kSender = {"Keller and Sons Ltd", "Unit 5, Mill Lane", "Leeds LS2 7EW", "England"};
const Cells kRecipient = {"Maria Roth", "14 Harbour Road", "Bristol BS1 4RN"};

void check_at_any_skew(TestPage& page, View view = {}) {
  for (const float degrees : {0.0F, 1.0F, -6.0F, 15.0F, -15.0F}) {
    view.degrees = degrees;
    CAPTURE(degrees);
    CHECK(page.misreading(view) == "");
  }
}

std::vector<uint32_t> each(const std::vector<Place>& places, uint32_t Place::* field) {
  std::vector<uint32_t> values;
  for (const Place& place : places) values.push_back(place.*field);
  return values;
}

TEST_CASE("columns of prose are read one after the other, in any script") {
  const Script script = GENERATE(Script::kLatin, Script::kCapitals, Script::kHebrew,
                                 Script::kChinese, Script::kUnread);
  TestPage page(EACH_SEED, script);
  CAPTURE(script);
  SECTION("between a title and a footer") {
    page.heading(12, 0, 20);
    page.prose(0, 3, 21, {6, 9});
    page.prose(23, 3, 21, {10, 5});
    page.line(21, 26, "12");
  }
  SECTION("when their baselines do not line up") {
    page.heading(0, 0, 10);
    page.prose(0, 3, 21, {7, 8});
    page.prose(23, 3 + kPitch / 2, 21, {9});
  }
  SECTION("when their paragraphs end together") {
    page.prose(0, 0, 21, {4, 5, 4});
    page.prose(23, 0, 21, {4, 5, 4});
  }
  SECTION("three, above and below a heading") {
    for (const float x : {0.0F, 15.0F, 30.0F}) page.prose(x, 0, 14, {8});
    page.heading(4, 11, 36);
    for (const float x : {0.0F, 15.0F, 30.0F}) page.prose(x, 14, 14, {4, 5});
  }
  check_at_any_skew(page, {.mirrored = script == Script::kHebrew});
}

TEST_CASE("what lies around and inside columns keeps its place") {
  TestPage page(EACH_SEED);
  SECTION("a running head and a footer at the margins") {
    page.table({0, 38}, 0, {{"Annual report", "March 2024"}});
    page.prose(0, 3, 21, {10});
    page.prose(23, 3, 21, {10});
    page.table({0, 43}, 18, {{"Keller and Sons", "7"}});
  }
  SECTION("a figure across the page") {
    for (const float y : {0.0F, 20.0F}) {
      for (const float x : {0.0F, 23.0F}) page.prose(x, y, 21, {6});
    }
  }
  SECTION("a short heading across the page") {
    for (const float x : {0.0F, 23.0F}) page.prose(x, 0, 21, {6});
    page.heading(GENERATE(0.0F, 25.0F), 8.5F, 9);
    for (const float x : {0.0F, 23.0F}) page.prose(x, 11.5F, 21, {6});
  }
  SECTION("a figure in one column") {
    page.prose(0, 0, 21, {6, 7, 6});
    page.prose(23, 0, 21, {5});
    page.prose(23, 18, 21, {6});
  }
  SECTION("a heading on each column") {
    for (const float x : {0.0F, 23.0F}) {
      page.heading(x, 0, 8);
      page.prose(x, 2.5F, 21, {6});
    }
  }
  SECTION("a heading centred on each column") {
    for (const float x : {0.0F, 23.0F}) {
      page.heading(x + 7, 0, 7);
      page.prose(x, 2.5F, 21, {6});
    }
  }
  SECTION("a title and a page number within the middle column") {
    page.heading(17, 0, 8);
    for (const float x : {0.0F, 15.0F, 30.0F}) page.prose(x, 3, 14, {8});
    page.line(21, 14.2F, "12");
  }
  SECTION("a sentence on each line") {
    for (const float x : {0.0F, 25.0F}) {
      page.lines(x, 0,
                 {"The column begins with this line.", "It has several short sentences in it.",
                  "Each one sits on a line of its own.", "A reader goes down first."},
                 1.3F);
    }
  }
  SECTION("lists of long items, one longer than the other") {
    const Cells items = {"Bring a warm coat and gloves", "Leave your keys at the front desk",
                         "Ask the guide before you swim", "Keep to the marked paths at night"};
    page.lines(0, page.lines(0, 0, items, 1.8F), items, 1.8F);
    page.lines(23, 0, items, 1.8F);
  }
  SECTION("an abstract above, and a last column of three lines") {
    const float y = page.prose(0, 0, 44, {4});
    page.prose(0, y + 1, 21, {7, 7});
    page.prose(23, y + 1, 21, {3});
  }
  SECTION("a table in a column") {
    const bool on_left = GENERATE(true, false);
    const float x = on_left ? 0 : 23;
    if (!on_left) page.prose(0, 0, 21, {9, 10});
    const float y = page.table({x, x + 13, x + 18}, page.prose(x, 0, 21, {5}) + 1, kPrices);
    page.prose(x, y + 1, 21, {6});
    if (on_left) page.prose(23, 0, 21, {9, 10});
  }
  SECTION("a table across the page, with a gap under the gutter") {
    for (const float x : {0.0F, 23.0F}) page.prose(x, 0, 21, {8});
    page.table({0, 23, 40}, 11, kPrices);
  }
  SECTION("a story under one headline, beside a full column") {
    page.prose(0, 0, 14, {8, 9});
    page.heading(15, 0, 28);
    for (const float x : {15.0F, 30.0F}) page.prose(x, 2.5F, 14, {14});
  }
  SECTION("a sidebar") {
    page.lines(0, 0, {"Skills", "Welding", "Joinery", "Languages", "French", "Polish"}, 1.7F);
    page.prose(12, 0, 30, {7, 7});
  }
  SECTION("double spacing") {
    for (const float x : {0.0F, 23.0F}) page.prose(x, 0, 21, {8}, 2.1F);
  }
  check_at_any_skew(page);
}

TEST_CASE("a justified line that is found in pieces stays in its column") {
  TestPage page(EACH_SEED);
  for (const float x : {0.0F, 16.0F}) {
    page.line(x, 0, "Subject to the terms and", 14.5F);
    page.table({x, x + 6.5F, x + 10.5F}, kPitch, {{"conditions", "that", "preceded"}});
    page.table({x, x + 6.5F}, 2 * kPitch, {{"everywhere", "notwithstanding,"}});
    page.table({x, x + 4, x + 11}, 3 * kPitch, {{"each", "contributor", "granted"}});
    page.line(x, 4 * kPitch, "you a licence to copy it.", 14.5F);
  }
  check_at_any_skew(page);
}

TEST_CASE("tables, receipts and forms are read row by row") {
  TestPage page(EACH_SEED);
  SECTION("a receipt") {
    page.lines(4, 0, kSender);
    page.table({0, 13, 18}, 6, kPrices, kPitch);
  }
  SECTION("long items in lower case, each with its price") {
    page.table({0, 18}, 0, std::vector<Cells>(8, {"two eggs with toast and jam", "4.50"}), kPitch);
  }
  SECTION("labels beside an address") {
    page.table({0, 8}, 0,
               {{"Name", "Maria Roth"},
                {"Street", "14 Harbour Road"},
                {"Town", "Bristol BS1 4RN"},
                {"Country", "England"}},
               kPitch);
  }
  SECTION("labels beside paragraphs") {
    float y = 0;
    for (const char* label : {"Purpose", "Method", "Results", "Remarks"}) {
      page.line(0, y, label);
      y = page.prose(8, y, 30, {4}) + 1;
    }
  }
  SECTION("two columns of long cells") {
    page.table({0, 22}, 0,
               {{"The printer does not turn on at all", "Check that the cable is plugged in"},
                {"Pages come out with grey streaks", "Clean the drum with a soft dry cloth"},
                {"Paper jams in the rear feeder", "Fan the sheets before loading"},
                {"The display shows a blank screen", "Hold the power button for ten seconds"},
                {"Colours look pale and washed out", "Replace the lowest cartridge"},
                {"The network cannot be found", "Move the printer nearer to the router"}});
  }
  SECTION("two columns of long Chinese cells") {
    page.table({0, 22}, 0,
               {{"打印机完全无法开机", "检查电源线是否已经插好"},
                {"打印出来的页面有灰色条纹", "用柔软的干布清洁硒鼓"},
                {"后部进纸器卡纸", "装纸之前先把纸张抖松"},
                {"显示屏上没有任何内容", "按住电源键十秒钟"},
                {"打印的颜色很淡", "更换余量最少的那个墨盒"}},
               kPitch);
  }
  SECTION("names beside firms, some of which take two lines") {
    page.table({0, 14}, 0,
               {{"Mr. Peter G. Keller", "Harbour, Mill and Lane"},
                {"", "Trading Company of Leeds"},
                {"Ms. Maria F. Roth", "North Field Press Ltd"},
                {"Dr. Anna M. Weiss", "The Institute of Botany"},
                {"", "And Garden Design Munich"},
                {"Mr. Thomas A. Hale", "Lake Street Paper Mill"}});
  }
  SECTION("numbered lines of prose") {
    for (int i = 0; i < 12; ++i) {
      page.table({0, 4}, kPitch * static_cast<float>(i),
                 {{std::to_string(10 + i), "and the witness then went on to say"}});
    }
  }
  check_at_any_skew(page);
}

TEST_CASE("a table whose cells wrap is read cell by cell") {
  TestPage page(EACH_SEED);
  const float padding = GENERATE(0.0F, 0.8F);
  const auto cell = [&](float x, float y, size_t count) {
    Cells texts(count, "and it goes on to the cell's edge");
    texts.front() = "Each cell opens with a capital and";
    texts.back() = count > 1 ? "then ends." : "One line";
    return page.lines(x, y, texts);
  };
  float y = 0;
  for (const auto& [left, right] : {std::pair{2U, 3U}, {4U, 2U}, {1U, 3U}, {3U, 2U}, {3U, 3U}}) {
    const float left_end = cell(0, y, left);
    y = std::max(left_end, cell(20, y, right)) + padding;
  }
  check_at_any_skew(page);
}

TEST_CASE("a letter's address blocks are read whole") {
  TestPage page(EACH_SEED);
  page.lines(0, 0, kRecipient);
  SECTION("beside another") { page.lines(28, 0, kSender); }
  SECTION("beside a date and a reference") {
    page.lines(28, 0, {"Date: 3 March 2024", "Our ref: KS/114", "Contact: J. Keller"});
  }
  page.line(0, 8, "Dear Ms Roth,");
  page.table({0, 23, 35}, page.prose(0, 10, 40, {4}) + 1, kPrices);
  check_at_any_skew(page);
}

TEST_CASE("each price stays with its item in perspective and on a curled page") {
  TestPage page(EACH_SEED);
  const float gap = GENERATE(14.0F, 24.0F);
  const bool has_long_lines = GENERATE(true, false);
  if (has_long_lines) page.line(1, 0, "CORNER SHOP, 12 HIGH STREET");
  std::vector<Cells> rows;
  for (const char* item : {"Milk", "Bread", "Eggs", "Butter", "Apples", "Coffee", "Cheese", "Rice",
                           "SUBTOTAL", "TAX", "TOTAL", "CASH"}) {
    rows.push_back({item, rows.size() == 4 ? "" : "12.50"});
  }
  const float y = page.table({0, gap}, 2, rows, kPitch);
  if (has_long_lines) page.line(1, y + 1, "Thank you, please come again");
  const View views[] = {{.keystone = {0.15F, 0}},
                        {.keystone = {-0.3F, 0}},
                        {.degrees = 5, .keystone = {0.25F, -0.2F}},
                        {.degrees = 92, .page_turn = 1, .keystone = {-0.2F, 0.2F}},
                        {.keystone = {0.15F, 0}, .curl = 1.5F}};
  for (View view : views) {
    CAPTURE(gap, has_long_lines, view.degrees, view.keystone.x, view.curl);
    CHECK(page.misreading(view) == "");
    view.follows_shape = false;
    CHECK(page.misreading(view) != "");
  }
}

TEST_CASE("columns and tables are found in perspective and on a curled page") {
  TestPage page(EACH_SEED, GENERATE(Script::kLatin, Script::kChinese));
  page.heading(10, 0, 24);
  for (const float x : {0.0F, 15.0F, 30.0F}) page.prose(x, 3, 14, {9, 8, 12});
  page.table({0, 23, 40}, page.prose(0, 44, 44, {3}) + 1, kPrices);
  const View views[] = {{.keystone = {0, 0.3F}},
                        {.degrees = -4, .keystone = {0.2F, -0.25F}},
                        {.curl = 4},
                        {.degrees = 183, .page_turn = 2, .keystone = {0.1F, 0.1F}, .curl = -3}};
  for (const View& view : views) {
    CAPTURE(view.degrees, view.curl);
    CHECK(page.misreading(view) == "");
  }
}

TEST_CASE("a drop cap comes right before its first line") {
  TestPage page(EACH_SEED);
  const int depth = GENERATE(2, 3, 4);
  const float size = kPitch * static_cast<float>(depth);
  page.line(0, 0, "M", size, size);
  for (int i = 0; i < 6; ++i) {
    const float x = i < depth ? size : 0;
    page.line(x, kPitch * static_cast<float>(i), "arket day in the old town", 24 - x);
  }
  check_at_any_skew(page);
  const std::vector<Place> places = page.read();
  CHECK(each(places, &Place::row) == std::vector<uint32_t>{0, 0, 1, 2, 3, 4, 5});
  CHECK(places.back().block == 0);
}

TEST_CASE("columns need not be prose") {
  TestPage page(EACH_SEED);
  const Cells fruit = {"Plums", "Green apples", "Figs", "Ripe pears", "Dates", "Lemons"};
  const Cells tools = {"Spade", "Garden fork", "Rake", "Hand saw", "Shears", "Hose"};
  const auto list = [&](float x, Cells texts, const auto& opening) {
    for (std::string& text : texts) text.insert(0, opening());
    page.lines(x, 0, texts, 1.5F);
  };
  SECTION("bullets") {
    for (const float x : {0.0F, 15.0F}) list(x, x == 0 ? fruit : tools, [] { return "• "; });
  }
  SECTION("numbers that count down each column") {
    int number = 0;
    for (const float x : {0.0F, 15.0F, 30.0F}) {
      list(x, fruit, [&] { return "[" + std::to_string(++number) + "] "; });
    }
  }
  SECTION("numbers that are found alone, and page numbers") {
    int number = 0;
    for (const float x : {0.0F, 22.0F}) {
      std::vector<Cells> rows;
      for (const std::string& text : fruit)
        rows.push_back({std::to_string(++number) + ".", text, "120"});
      page.table({x, x + 2.5F, x + 18}, 0, rows);
    }
  }
  SECTION("an index") {
    page.lines(0, 0, {"Acorns, 4", "Apples, 12", "Barley, 7", "Beans, 31", "Clover, 9"});
    page.lines(14, 0, {"Damsons, 2", "Elder, 18", "Fennel, 5", "Garlic, 40", "Hops, 3"});
  }
  SECTION("lines at their own pitch") {
    page.lines(0, page.lines(0, 0, fruit), tools);
    page.lines(14, page.lines(14, 0.6F, tools, 1.7F), fruit, 1.7F);
  }
  SECTION("a longer first column") {
    page.lines(0, page.lines(0, 0, fruit), tools);
    page.lines(14, 0, tools);
  }
  SECTION("a rule between them") {
    page.lines(0, 0, fruit);
    page.rule(11, 0, 0, 7.5F);
    page.lines(14, 0, tools);
  }
  SECTION("exercises, with a little prose") {
    for (const float x : {0.0F, 23.0F}) {
      float y = x / 40;
      for (int i = 0; i < 4; ++i) {
        y = page.prose(x, y, 21, {i == 2 ? 4 : 1}, 1.5F);
        y = page.table({x + 1, x + 9}, y, {{"A. seven", "B. nine"}, {"C. ten", "D. twelve"}});
        y += x == 0 ? 0.4F : 1.3F;
      }
    }
  }
  check_at_any_skew(page);
}

TEST_CASE("lists side by side that belong together are read across") {
  TestPage page(EACH_SEED);
  SECTION("answers that count across") {
    page.table({0, 14}, 0,
               {{"1. Plums", "2. Figs"}, {"3. Pears", "4. Dates"}, {"5. Limes", "6. Nuts"}});
  }
  SECTION("losses in brackets") {
    page.table({0, 14, 20, 26}, 0, std::vector<Cells>(6, {"Net interest", "(12)", "(340)", "(7)"}));
  }
  SECTION("bullets that are found alone") {
    for (const float y : {0.0F, 3 * kPitch, 6 * kPitch}) {
      page.line(0, y, "•", 0.6F);
      page.lines(2, y, Cells(3, "every line of this list is as full as the next"));
    }
  }
  SECTION("a ruled table of paragraphs") {
    page.rule(22, 0, 0, 33);
    for (const float y : {0.0F, 11.0F, 22.0F}) {
      for (const float x : {0.0F, 23.0F}) {
        page.rule(x - 1, y - 0.5F, 23, 0);
        page.prose(x, y, 21, {8});
      }
    }
  }
  check_at_any_skew(page);
}

TEST_CASE("text goes on past a picture") {
  TestPage page(EACH_SEED, GENERATE(Script::kLatin, Script::kChinese));
  const bool is_seen = GENERATE(true, false);
  CAPTURE(is_seen);
  const auto run = [&](float x, float y, float width, int count) {
    return page.full_lines(x, y, width, count);
  };
  SECTION("in the middle of two columns, with a caption") {
    run(0, run(0, run(0, 0, 21, 6), 13, 10), 21, 6);
    run(23, run(31, run(23, 0, 21, 6), 13, 10), 21, 6);
    if (is_seen) page.picture(14, 8, 16, 9);
    for (const float y : {7.7F, 17.0F}) page.rule(14, y, 16, 0);
    page.line(16, 17.5F, "The mill in winter", 12);
  }
  SECTION("in the middle of one column") {
    float y = run(0, 0, 44, 4);
    for (int i = 0; i < 8; ++i) {
      run(0, y, 14, 1);
      y = run(30, y, 14, 1);
    }
    if (is_seen) page.picture(15, 5.5F, 14, 9);
    run(0, y, 44, 4);
  }
  SECTION("a chart beside a paragraph") {
    const float y = run(0, 0, 44, 3) + 1;
    page.prose(0, y, 24, {9});
    if (is_seen) page.picture(26, y, 18, 11);
    page.lines(27, y + 0.6F, {"40", "30", "20", "10"}, 2.3F);
    page.table({29, 34, 39}, y + 9.5F, {{"2021", "2022", "2023"}});
    page.prose(0, y + 13, 44, {3});
  }
  SECTION("a chart that a paragraph flows round") {
    const bool on_left = GENERATE(true, false);
    const float x = on_left ? 0 : 26;
    run(0, run(on_left ? 20 : 0, run(0, 0, 44, 3), 24, 10), 44, 3);
    if (is_seen) page.picture(x, 4, 18, 11.5F);
    page.lines(x + 1, 4.5F, {"40", "30", "20", "10"}, 2.3F);
    page.table({x + 3, x + 8, x + 13}, 14, {{"2021", "2022", "2023"}});
  }
  SECTION("a note in the margin") {
    page.prose(0, 0, 30, {7});
    page.line(33, 3.4F, "See 4");
    page.prose(0, 10, 30, {4});
  }
  check_at_any_skew(page);
}

TEST_CASE("a picture that is seen holds its labels, and columns pass it") {
  TestPage page(EACH_SEED);
  SECTION("beside a list") {
    page.lines(0, 0, {"Sales rose", "Costs fell", "Two new shops", "More staff"}, 2);
    page.picture(14, 0, 18, 11);
    page.table({15, 24}, 0, {{"40", "North"}, {"30", "South"}, {"20", ""}, {"10", ""}}, 2);
    page.line(18, 11.5F, "Sales by region");
  }
  SECTION("one in each column, side by side") {
    for (const float x : {0.0F, 23.0F}) {
      page.picture(x, 8, 21, 11);
      for (const float y : {0.0F, 20.0F}) page.prose(x, y, 21, {6});
    }
  }
  SECTION("one over two columns of three") {
    page.prose(0, 0, 14, {12, 10});
    page.picture(15, 8, 29, 11);
    for (const float x : {15.0F, 30.0F}) {
      for (const float y : {0.0F, 20.0F}) page.prose(x, y, 14, {6});
    }
  }
  SECTION("one behind the text is a background") {
    page.picture(GENERATE(-1.0F, 10.0F), -1, 46, 20);
    for (const float x : {0.0F, 23.0F}) page.prose(x, 0, 21, {9, 9});
  }
  check_at_any_skew(page);
}

TEST_CASE("a newspaper is read story by story") {
  TestPage page(EACH_SEED, GENERATE(Script::kLatin, Script::kChinese));
  const auto story = [&](float x, float y, int columns) {
    page.line(x, y, "Rain at last", 15 * static_cast<float>(columns) - 3, 2.2F);
    for (int i = 0; i < columns; ++i)
      page.full_lines(x + 15 * static_cast<float>(i), y + 3, 14, 10);
  };
  SECTION("when a gutter runs on between the stories under it") {
    story(0, 0, 3);
    story(0, 16.5F, 2);
    story(30, 16.5F, 1);
  }
  SECTION("when two lines are found as one across the gutter") {
    page.full_lines(0, page.full_lines(0, page.full_lines(0, 0, 21, 8), 43, 1), 21, 8);
    page.full_lines(22, page.full_lines(22, 0, 21, 8) + kPitch, 21, 8);
  }
  check_at_any_skew(page);
}

TEST_CASE("a table is not interleaved with the text beside it") {
  TestPage page(EACH_SEED);
  const bool on_left = GENERATE(true, false);
  const float pitch = GENERATE(kPitch, 1.6F);
  if (!on_left) page.full_lines(0, 0, 24, 12);
  const float x = on_left ? 0 : 26;
  page.table({x, x + 8, x + 13}, 0, std::vector<Cells>(9, {"Olive oil", "300", "21.00"}), pitch);
  if (on_left) page.full_lines(18, 0, 24, 12);
  check_at_any_skew(page);
}

TEST_CASE("marks that a caller gives are checked") {
  ocrc_mark mark{OCRC_MARK_PICTURE};
  const auto order = [](const ocrc_mark* marks) {
    return ocrc_order_lines(nullptr, 0, marks, 1, OCRC_ORDER_AUTO, 0);
  };
  CHECK(order(&mark) == OCRC_OK);
  CHECK(order(nullptr) == OCRC_INVALID_ARGUMENT);
  SECTION("a box") { mark.box[2].y = std::nanf(""); }
  SECTION("a kind") { std::memset(&mark.kind, 1, sizeof(mark.kind)); }
  CHECK(order(&mark) == OCRC_INVALID_ARGUMENT);
}

TEST_CASE("a right-to-left table starts with its right cell") {
  TestPage page(EACH_SEED);
  page.table({0, 12, 20}, 0, std::vector<Cells>(4, {"شاي أخضر", "٢", "4.50"}));
  check_at_any_skew(page, {.order = GENERATE(Order::kAutomatic, Order::kRows), .mirrored = true});
}

TEST_CASE("a turned page is read in its own order") {
  TestPage page(EACH_SEED, GENERATE(Script::kLatin, Script::kChinese));
  page.heading(12, 0, 20);
  for (const float x : {0.0F, 23.0F}) page.prose(x, 3, 21, {8});
  for (int turn = 1; turn < 4; ++turn) {
    const View view = {.degrees = 90 * static_cast<float>(turn) + 3, .page_turn = turn};
    CHECK(page.misreading(view) == "");
    CHECK_FALSE(page.read(view)[1].vertical);
    CHECK(page.misreading({.degrees = view.degrees}) == "");
  }
}

TEST_CASE("vertical text is read from the right") {
  TestPage page(EACH_SEED, Script::kChinese);
  const auto tier = [&](float y, const std::vector<int>& lengths) {
    float x = 20;
    for (const int length : lengths) page.vertical(x -= 1.7F, y, length);
  };
  SECTION("three short lines") { tier(0, {4, 7, 3}); }
  SECTION("with a line of one character") { tier(0, {12, 12, 1, 12, 5}); }
  SECTION("in two tiers") {
    tier(0, {12, 12, 12, 4, 12, 12, 12});
    tier(14, {12, 12, 7, 12, 12, 3});
  }
  SECTION("between horizontal headings") {
    page.heading(6, 0, 12);
    tier(3, {5, 5, 5, 5});
    page.heading(6, 10, 12);
    tier(13, {7, 7, 4});
    page.line(10, 22, "- 12 -");
  }
  SECTION("after a longer horizontal text") {
    page.prose(0, 0, 24, {6});
    tier(9, {5, 5, 5, 5});
  }
  check_at_any_skew(page);
  CHECK(page.misreading({.order = Order::kVerticalRightToLeft}) == "");
  CHECK(page.misreading({.order = Order::kVerticalLeftToRight, .mirrored = true}) == "");
  CHECK(page.misreading({.degrees = 180, .page_turn = 2}) == "");
}

TEST_CASE("a vertical label stays in its table") {
  TestPage page(EACH_SEED);
  for (const float y : {0.0F, 8.0F}) {
    page.vertical(0, y, 3);
    page.table({2, 12}, y, {{"名称", "长江公司"}, {"地址", "北京"}, {"电话", "12345678"}});
  }
  check_at_any_skew(page);
}

TEST_CASE("an order that is asked for overrides the layout") {
  TestPage page(0);
  for (const float x : {0.0F, 23.0F}) page.prose(x, 0, 21, {4});
  using Numbers = std::vector<uint32_t>;
  CHECK(each(page.read({.order = Order::kRows}), &Place::line) == Numbers{0, 4, 1, 5, 2, 6, 3, 7});

  TestPage grid(0);
  for (const float y : {0.0F, 2.0F}) {
    for (const float x : {0.0F, 2.0F}) grid.vertical(x, y, 1);
  }
  const auto lines_in = [&](Order order) { return each(grid.read({order}), &Place::line); };
  CHECK(lines_in(Order::kAutomatic) == Numbers{0, 1, 2, 3});
  CHECK(lines_in(Order::kVerticalRightToLeft) == Numbers{1, 3, 0, 2});
  CHECK(lines_in(Order::kVerticalLeftToRight) == Numbers{0, 2, 1, 3});
}

TEST_CASE("blocks are paragraphs and tables, and rows are counted through them") {
  TestPage page(EACH_SEED, Script::kChinese);
  page.heading(0, 0, 10);
  page.prose(0, 3, 21, {2, 3});
  page.table({0, 10}, 12, {{"Tea", "4.50"}, {"Bread", "3.20"}}, 2);
  page.vertical(5, 17, 6);
  page.vertical(3.5F, 17, 6);
  const std::vector<Place> places = page.read();
  using Numbers = std::vector<uint32_t>;
  CHECK(each(places, &Place::block) == Numbers{0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4});
  CHECK(each(places, &Place::row) == Numbers{0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 8, 9});
  for (const Place& place : places) CHECK(place.vertical == (place.line >= 10));
}

TEST_CASE("a page of 2,000 lines in 100 sections is read in order") {
  TestPage page(0);
  for (int section = 0; section < 100; ++section) {
    const float y = 17 * static_cast<float>(section);
    page.heading(10, y, 24);
    for (const float x : {0.0F, 23.0F}) page.prose(x, y + 3, 21, {10});
  }
  CHECK(page.misreading() == "");
}

TEST_CASE("any boxes come out once each, and a second page allocates nothing") {
  std::mt19937 random(EACH_SEED);
  const auto below = [&](unsigned limit) { return static_cast<float>(random() % limit); };
  const std::string_view texts[] = {"",    "and so it goes on", "文文文文文文文", "שלום", "\xE6",
                                    "4.50"};
  std::vector<PageLine> lines(GENERATE(0, 1, 2, 300));
  const bool upright = GENERATE(true, false);
  for (PageLine& line : lines) {
    const Point across = upright ? Point{below(200), 0} : Point{below(99) - 49, below(99) - 49};
    line = {Quad::around({below(900), below(900)}, across, {0, below(20)}), texts[random() % 6]};
  }
  std::vector<ocrc_mark> marks(lines.size() / 4);
  for (ocrc_mark& mark : marks) {
    mark.kind = random() % 2 == 0 ? OCRC_MARK_RULE : OCRC_MARK_PICTURE;
    const Point corner = {below(900), below(900)};
    for (ocrc_point& point : mark.box) point = {corner.x + below(150), corner.y + below(150)};
  }
  int allocations = 0;
  const AllocatorScope scope({[](void* count, size_t size) {
                                ++*static_cast<int*>(count);
                                return std::malloc(size);
                              },
                              [](void*, void* memory) { std::free(memory); }, &allocations});
  LineSorter sorter;
  Vector<Place> places;
  for (const Order order : {Order::kAutomatic, Order::kRows, Order::kVerticalLeftToRight}) {
    REQUIRE(sorter.sort({lines.data(), lines.size()}, {marks.data(), marks.size()}, 0, order, true,
                        places) == OCRC_OK);
    const int cold = allocations;
    REQUIRE(sorter.sort({lines.data(), lines.size()}, {marks.data(), marks.size()}, 0, order, true,
                        places) == OCRC_OK);
    CHECK(allocations == cold);
    std::set<uint32_t> seen;
    for (const Place& place : places) seen.insert(place.line);
    CHECK(places.size() == lines.size());
    CHECK(seen.size() == lines.size());
  }
  CHECK((allocations > 0) == !lines.empty());
}

}  // namespace
}  // namespace ocrc::test
