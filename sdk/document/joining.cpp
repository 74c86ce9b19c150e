#include "sdk/document/joining.h"

#include "sdk/document/wording.h"
#include "sdk/outputs/scripts.h"

namespace ocrc::sdk {
namespace {

using layout::first_of;
using layout::last_of;
using Text = std::string_view;

constexpr size_t kLongestWord = 80;  // bytes
constexpr size_t kShortestPart = 4;  // shorter words, such as "in", are as often syllables

// English words that are joined to others by a hyphen far more often than they are syllables.
constexpr Text kFirstParts =
    " self well non cross half full high low long short large small real first second third two "
    "three four five six twenty thirty forty fifty sixty seventy eighty ninety open so ";
constexpr Text kLastParts =
    " based known term scale related level specific driven oriented making free year old called "
    "friendly dependent dimensional quality up off ";
// Those first parts do begin single words that end so: "sixteen", "lower".
constexpr Text kEndings = " er est ly ing ed ness teen ty ish way light en ened ening ary fold ";
// "pre- and post-war"
constexpr Text kConjunctions = " and or und oder bzw och og ";

bool is_listed(Text word, Text list) {
  std::string spaced = ' ' + std::string(word) + ' ';
  for (char& letter : spaced) letter = static_cast<char>(letter | 0x20);
  return list.find(spaced) != Text::npos;
}

bool is_in_word(char byte) {
  return static_cast<unsigned>((byte | 0x20) - 'a') < 26 || byte == '-' || (byte & 0x80) != 0;
}

Text first_word_of(Text text) { return {text.begin(), std::ranges::find_if_not(text, is_in_word)}; }

Text last_word_of(Text text) {
  return {std::find_if_not(text.rbegin(), text.rend(), is_in_word).base(), text.end()};
}

// The same in either case, for ASCII.
uint32_t hash_of(Text word) {
  uint32_t hash = 2166136261U;
  for (const char byte : word) hash = (hash ^ static_cast<uint8_t>(byte | 0x20)) * 16777619U;
  return hash;
}

bool is_unspaced(char32_t code) {
  const bool is_thai_or_lao = code >= 0xE00 && code <= 0xEFF;
  return is_thai_or_lao || is_written_without_spaces(code);
}

bool is_broken_address(Text token, Text next) {
  if (token.find("://") == Text::npos && !token.starts_with("www.")) return false;
  const Text start = next.substr(0, next.find(' '));
  const bool looks_like_rest = start.find_first_of("/._=") < start.size() - 1;
  return Text("-_=&?").find(token.back()) != Text::npos ||
         (Text("/.").find(token.back()) != Text::npos && looks_like_rest &&
          start.find("://") == Text::npos);
}

}  // namespace

void LineJoiner::append(std::string& text, Text line) {
  if (text.empty() || line.empty()) return void(text += line);
  Text token = Text(text).substr(text.size() - std::min(text.size(), kLongestWord));
  token.remove_prefix(token.find_last_of(" \n") + 1);
  const char32_t last = last_of(token);
  const char32_t first = first_of(line);
  const size_t last_size = last == '-' ? 1 : last == U'\u00AD' ? 2 : 3;
  bool is_spaced = !token.empty() && !is_unspaced(last) && !is_unspaced(first);
  if (!token.empty() && is_broken_address(token, line)) {
    is_spaced = false;
  } else if (last == U'\u00AD') {
    text.resize(text.size() - last_size);
    is_spaced = false;
  } else if ((last == '-' || last == U'‐') && token.size() > last_size) {
    const Text before = last_word_of(token.substr(0, token.size() - last_size));
    const Text after = first_word_of(line);
    is_spaced = is_listed(after, kConjunctions) && line.size() > after.size() &&
                line[after.size()] == ' ' && (after.size() > 2 || is_real_hyphen(before, after));
    if (!is_spaced && !is_real_hyphen(before, after)) text.resize(text.size() - last_size);
  } else if ((last == U'—' || last == U'–') && token.size() > last_size) {
    is_spaced = false;
  }
  if (is_spaced) text += ' ';
  text += line;
}

bool LineJoiner::is_real_hyphen(Text before, Text after) {
  if (before.size() < 2 || after.size() < 2 || is_wide(first_of(after))) return true;
  const std::string start(before);
  if (is_used(start + std::string(after))) return false;
  if (is_used(start + '-' + std::string(after))) return true;
  // "Anglo-Saxon" and "EU-wide", but not "INTER-NATIONAL".
  if (!layout::starts_in_lower_case(after)) {
    return !layout::is_in_capitals(start + std::string(after));
  }
  if (u_isupper(static_cast<UChar32>(last_of(before)))) return true;
  // A compound is broken where it has a hyphen anyway.
  if (before.find('-') != Text::npos || after.find('-') < after.size() - 1) return true;
  if (is_listed(after, kEndings)) return false;
  const bool is_word = before.size() >= kShortestPart || after.size() > kShortestPart;
  if (is_listed(before, kFirstParts) && is_word && (before.size() > 2 || after == "called")) {
    return true;
  }
  if (before.size() < kShortestPart) return false;
  return is_listed(after, kLastParts) ||
         (after.size() >= kShortestPart && is_used(before) && is_used(after));
}

// The halves of broken words do not count.
bool LineJoiner::is_used(Text word) {
  if (!words_) {
    words_.emplace();
    bool follows_hyphen = false;
    for (const Line& line : lines_) {
      Text rest = line.text;
      if (follows_hyphen) rest.remove_prefix(first_word_of(rest).size());
      follows_hyphen = rest.ends_with('-');
      while (!rest.empty()) {
        const Text next = first_word_of(rest);
        if (next.size() >= kShortestPart) words_->push_back(hash_of(next));
        rest.remove_prefix(std::max<size_t>(next.size(), 1));
      }
    }
    std::ranges::sort(*words_);
  }
  return std::ranges::binary_search(*words_, hash_of(word));
}

}  // namespace ocrc::sdk
