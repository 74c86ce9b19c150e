#include "sdk/outputs/markdown_text.h"

#include <algorithm>

namespace ocrc::sdk {
namespace {

using Text = std::string_view;

bool is_letter(char c) { return static_cast<unsigned>((c | 0x20) - 'a') < 26; }
bool is_alphanumeric(char c) { return is_letter(c) || (c >= '0' && c <= '9'); }
bool is_in_address(char c) { return is_alphanumeric(c) || Text(".+-_@").find(c) != Text::npos; }

// Where a sign would open a list, a quotation, a rule or a table, or underline a heading.
size_t block_sign_in(Text line) {
  if (line.empty()) return Text::npos;
  if (Text("-+=:>").find(line[0]) != Text::npos) {
    const bool is_signed = line[0] != '>' && line.size() > 1 && is_alphanumeric(line[1]);
    return is_signed ? Text::npos : 0;
  }
  const size_t end = line.find_first_not_of("0123456789");
  const bool is_counter = end != 0 && end != Text::npos && (line[end] == '.' || line[end] == ')') &&
                          (end + 1 == line.size() || line[end + 1] == ' ' || line[end + 1] == '\t');
  return is_counter ? end : Text::npos;
}

// Only where it could mean something, so that the Markdown stays easy to read and to search.
bool needs_escape(Text line, size_t at) {
  const auto near = [&](ptrdiff_t step) { return at + step < line.size() ? line[at + step] : ' '; };
  switch (line[at]) {
    case '\\':
    case '`':
    case '*':
    case '[':
    case ']':
    case '<':
    case '|':
    case '~':
      return true;
    case '_':
      return !is_alphanumeric(near(-1)) || !is_alphanumeric(near(1));
    case '#':
      return (near(-1) == ' ' || near(-1) == '\t') && (at == 0 || !is_alphanumeric(near(1)));
    case '&':
      return is_letter(near(1)) || near(1) == '#';
    case '$':  // two of them enclose a formula
      return line.find('$') != line.rfind('$');
    case ':':  // https://, mailto:
      return near(1) == '/' || (is_letter(near(-1)) && is_letter(near(1)));
    case '/':  // a link with no scheme
      return near(1) == '/' && near(-1) != ':';
    case '.':  // www.example.org
      return (is_alphanumeric(near(-1)) && is_letter(near(1)) && is_letter(near(2))) ||
             (at >= 3 && (near(-1) | 0x20) == 'w' && (near(-2) | 0x20) == 'w' &&
              (near(-3) | 0x20) == 'w');
    default:
      return false;
  }
}

}  // namespace

void append_as_markdown(std::string& markdown, Text line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  const size_t block_sign = block_sign_in(line);
  const bool has_address = line.find('@') != Text::npos;
  for (size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    // GitHub links an e-mail address however it is escaped, but not in a code span.
    if (has_address && is_in_address(c) && (at == 0 || !is_in_address(line[at - 1]))) {
      Text word(line.begin() + at, std::find_if_not(line.begin() + at, line.end(), is_in_address));
      word = word.substr(0, word.find_last_not_of('.') + 1);
      if (word.find('.', word.find('@')) != Text::npos) {
        markdown.append(1, '`').append(word).push_back('`');
        at += word.size() - 1;
        continue;
      }
    }
    if (at == block_sign || (!is_alphanumeric(c) && c != ' ' && needs_escape(line, at)))
      markdown += '\\';
    markdown += c == '\t' ? ' ' : c;
  }
}

}  // namespace ocrc::sdk
