// GitHub's Markdown. Furniture is left out, and what goes on over a page's end is joined.
#include <charconv>
#include <cstring>
#include <ranges>

#include "sdk/document/joining.h"
#include "sdk/inputs/interleaved.h"
#include "sdk/outputs/markdown_text.h"
#include "sdk/outputs/png_encoder.h"
#include "sdk/outputs/text_document.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {
namespace {

// A paragraph of a whole book, or the notes beside one, must not fill memory.
constexpr size_t kMostHeldBytes = 4 << 20;

bool is_figure(const Block& block) {
  return block.type == BlockType::kFigure || block.type == BlockType::kFormula;
}

// A line that its writer broke stays broken, by two spaces at its end.
void append_lines(std::string& markdown, std::string_view text, size_t indent = 0) {
  bool is_first = true;
  for (const auto piece : std::views::split(text, '\n')) {
    const std::string_view line(piece.begin(), piece.end());
    if (line.find_first_not_of(" \t") == std::string_view::npos) continue;
    if (!std::exchange(is_first, false)) markdown.append("  \n").append(indent, ' ');
    append_as_markdown(markdown, line);
  }
  markdown += '\n';
}

void append_code(std::string& markdown, const std::string& code) {
  std::string fence = "```";
  while (code.find(fence) != std::string::npos) fence += '`';
  markdown.append(fence).append(1, '\n').append(code).append(1, '\n').append(fence).push_back('\n');
}

// What the lists that are open need to take another item.
class Lists {
 public:
  bool is_open() const { return !levels_.empty(); }
  void close() { levels_.clear(); }

  void append_item(std::string& markdown, const Block& item) {
    const size_t depth = std::clamp<size_t>(item.level, 1, levels_.size() + 1) - 1;
    Level level;
    const char* end = item.marker.data() + item.marker.size();
    const char* after = std::from_chars(item.marker.data(), end, level.number).ptr;
    const bool is_counted = level.number >= 0 && after + 1 == end && item.marker[0] != '0';
    if (is_counted) level.sign = *after;
    const Level* sibling = depth < levels_.size() ? &levels_[depth] : nullptr;
    if (is_counted && sibling != nullptr && sibling->sign != '-') {
      // A reader counts on from a list's first number, so a jump needs a new list: another sign.
      const bool follows = level.number == sibling->number + 1;
      level.sign = follows ? sibling->sign : sibling->sign == '.' ? ')' : '.';
    }
    if (is_open() &&
        (sibling != nullptr ? sibling->sign != level.sign : is_counted && level.number != 1)) {
      markdown += '\n';
    }
    const std::string sign = (is_counted ? std::to_string(level.number) : "") + level.sign + ' ';
    const size_t indent = depth == 0 ? 0 : levels_[depth - 1].indent;
    markdown.append(indent, ' ').append(sign);
    level.indent = indent + sign.size();
    levels_.resize(depth);
    levels_.push_back(level);
    const bool is_shown = is_counted || item.is_bulleted;
    append_lines(markdown, is_shown ? item.text : item.marker + ' ' + item.text, level.indent);
  }

 private:
  struct Level {
    int number = -1;
    char sign = '-';
    size_t indent = 0;  // of its text
  };

  std::vector<Level> levels_;
};

bool has_spans(const CellGrid& grid) {
  return grid.cells.size() != size_t{grid.row_count} * grid.column_count;
}

void append_pipe_rows(std::string& markdown, const CellGrid& grid, bool opens) {
  const auto append_row_of = [&](const char* cell) {
    for (uint32_t i = 0; i < grid.column_count; ++i) markdown += cell;
    markdown += "|\n";
  };
  // There is always one header row, even if it is empty.
  if (opens && grid.header_rows == 0) {
    append_row_of("| ");
    append_row_of("|---");
  }
  for_each_row(grid, opens ? 0 : grid.repeated_rows,
               [&](uint32_t row, std::span<const std::string_view> texts) {
                 for (const std::string_view text : texts) {
                   append_as_markdown(markdown += "| ", text);
                   if (!text.empty()) markdown += ' ';
                 }
                 markdown += "|\n";
                 if (opens && row == 0 && grid.header_rows != 0) append_row_of("|---");
               });
}

void append_html_rows(std::string& html, const CellGrid& grid, bool opens) {
  const uint32_t first = opens ? 0 : grid.repeated_rows;
  auto cell = std::ranges::lower_bound(grid.cells, first, {}, &TableCell::row);
  for (uint32_t row = first; row < grid.row_count; ++row) {
    const char* tag = opens && row < grid.header_rows ? "th" : "td";
    html += "<tr>";
    for (; cell != grid.cells.end() && cell->row == row; ++cell) {
      html.append(1, '<').append(tag);
      if (cell->row_span > 1) html += " rowspan=\"" + std::to_string(cell->row_span) + '"';
      if (cell->column_span > 1) html += " colspan=\"" + std::to_string(cell->column_span) + '"';
      html.append(1, '>')
          .append(markup_escaped(cell->text))
          .append("</")
          .append(tag)
          .push_back('>');
    }
    html += "</tr>\n";
  }
}

class MarkdownWriter : public Writer {
 public:
  MarkdownWriter(FigureStore store, Sink sink) : store_(std::move(store)), sink_(std::move(sink)) {}

  // Each figure's PNG, after its size.
  std::string render(const Page& page, const PageTree& tree) override {
    std::string pictures;
    if (!store_ || std::ranges::none_of(tree.blocks, is_figure)) return pictures;
    const std::optional<Picture> drawn = page.draw ? std::optional(page.draw()) : std::nullopt;
    const Interleaved pixels(drawn ? drawn->image() : *page.pixels);
    for (const Block& block : tree.blocks | std::views::filter(is_figure)) {
      const std::string png = png_of_part(pixels.image(), block.box, page.turn);
      const size_t size = png.size();
      pictures.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(png);
    }
    return pictures;
  }

  void add(std::string_view pictures, const PageTree& tree, int place) override {
    for (const Block& block : tree.blocks) {
      if (block.type == BlockType::kFurniture) continue;
      if (!is_figure(block)) {
        take(block);
        continue;
      }
      const std::string name(name_of(block.type));
      Block figure{.type = block.type, .text = "<!-- " + name + " -->\n"};
      if (store_) {
        size_t size = 0;
        std::memcpy(&size, pictures.data(), sizeof(size));
        figure.text =
            "![" + name + "](" + store_(place, pictures.substr(sizeof(size), size)) + ")\n";
        pictures.remove_prefix(sizeof(size) + size);
      }
      take(figure);
    }
    if (held_bytes_ > kMostHeldBytes) close();
    flush();
  }

  void finish() override {
    close();
    flush();
  }

 private:
  // While a block waits for its rest, those that stand between the two wait for it.
  void take(const Block& block) {
    if (open_ && block.continues &&
        (block.type == BlockType::kTable) != (open_->type == BlockType::kTable))
      close();
    if (open_ && !block.continues) {
      // The words that announce the rest of a table say nothing once it is whole.
      if (!block.is_continuation_note) between_.push_back(block);
      held_bytes_ += sizeof(Block) + block.text.size();
      return;
    }
    if (!open_ && !block.goes_on && block.type != BlockType::kTable) return append(block);
    if (block.type == BlockType::kTable) {
      append_table(block);
    } else if (open_) {
      LineJoiner().append(open_->text, block.text);
      held_bytes_ += block.text.size();
    } else {
      open_ = block;
    }
    if (!block.goes_on) close();
  }

  void close() {
    if (!open_) return;
    if (open_->type != BlockType::kTable) {
      append(*open_);
    } else if (is_html_) {
      markdown_ += "</table>\n";
    }
    open_.reset();
    held_bytes_ = 0;
    for (const Block& block : std::exchange(between_, {})) take(block);
  }

  void begin_block() {
    lists_.close();
    if (std::exchange(started_, true)) markdown_ += '\n';
  }

  // Its rows are written as they come. The first page chooses the form.
  void append_table(const Block& table) {
    const bool opens = !open_;
    if (opens) {
      begin_block();
      open_ = Block{.type = BlockType::kTable};
      is_html_ = has_spans(table.grid);
      if (is_html_) markdown_ += "<table>\n";
    }
    (is_html_ ? append_html_rows : append_pipe_rows)(markdown_, table.grid, opens);
  }

  void append(const Block& block) {
    if (block.text.empty()) return;
    if (block.type != BlockType::kItem || !lists_.is_open()) begin_block();
    if (block.type == BlockType::kItem) {
      lists_.append_item(markdown_, block);
    } else if (block.type == BlockType::kCode) {
      append_code(markdown_, block.text);
    } else if (is_figure(block)) {
      markdown_ += block.text;
    } else {
      if (block.type == BlockType::kHeading) markdown_.append(block.level, '#').push_back(' ');
      append_lines(markdown_, block.text);
    }
  }

  void flush() {
    sink_(markdown_);
    markdown_.clear();
  }

  const FigureStore store_;
  const Sink sink_;
  std::string markdown_;
  bool started_ = false;
  Lists lists_;
  std::optional<Block> open_;
  bool is_html_ = false;
  std::vector<Block> between_;
  size_t held_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Writer> make_markdown_writer(FigureStore store, Sink sink) {
  return std::make_unique<MarkdownWriter>(std::move(store), std::move(sink));
}

}  // namespace ocrc::sdk
