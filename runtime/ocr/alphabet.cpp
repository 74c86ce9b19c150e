#include "runtime/ocr/alphabet.h"

#include <algorithm>
#include <cstring>
#include <iterator>

namespace ocrc::runtime {
namespace {

// No character of UTF-8 begins inside another, so bytes can be searched for.
bool passes(const char* allow, const char* deny, const char* character) {
  return std::strstr(deny, character) == nullptr &&
         (*allow == '\0' || std::strstr(allow, character) != nullptr);
}

}  // namespace

std::string_view Alphabet::text(uint32_t index) const {
  const flatbuffers::String& entry = *dictionary_->Get(index);
  return {entry.c_str(), entry.size()};
}

uint32_t Alphabet::other_case(uint32_t index) const {
  const std::string_view letter = text(index);
  if (letter.size() != 1 || !is_ascii_letter(letter[0])) return kBlankClass;
  return ascii_classes_[letter[0] ^ 0x20];
}

bool Alphabet::permits(const char* character) const {
  return lists_.empty() ||
         passes(lists_.data(), lists_.data() + std::strlen(lists_.data()) + 1, character);
}

Status Alphabet::mark_allowed(const char* allow, const char* deny) {
  OCRC_TRY(bits_.assign(ceil_div(size(), 32U), 0));
  std::fill(std::begin(ascii_classes_), std::end(ascii_classes_), kBlankClass);
  for (uint32_t i = kBlankClass + 1; i < size(); ++i) {
    const char* entry = dictionary_->Get(i)->c_str();
    if (!passes(allow, deny, entry) || std::strcmp(entry, " ") == 0) continue;
    bits_[i / 32] |= 1U << i % 32;
    bits_[0] |= 1U << kBlankClass;
    const auto first = static_cast<uint8_t>(entry[0]);
    if (first < std::size(ascii_classes_) && entry[1] == '\0') ascii_classes_[first] = i;
  }
  return OCRC_OK;
}

Status Alphabet::choose(const Dictionary& dictionary, const char* allow, const char* deny) {
  if (allow == nullptr) allow = "";
  if (deny == nullptr) deny = "";
  dictionary_ = &dictionary;
  const size_t allow_size = std::strlen(allow) + 1;
  if (!lists_.empty() && std::strcmp(lists_.data(), allow) == 0 &&
      std::strcmp(lists_.data() + allow_size, deny) == 0) {
    return OCRC_OK;
  }
  lists_.clear();
  bits_.clear();
  allows_space_ = std::strchr(deny, ' ') == nullptr;
  if (*allow == '\0' && *deny == '\0') return OCRC_OK;
  const size_t deny_size = std::strlen(deny) + 1;
  OCRC_TRY(mark_allowed(allow, deny));
  OCRC_TRY(lists_.resize(allow_size + deny_size));
  std::memcpy(lists_.data(), allow, allow_size);
  std::memcpy(lists_.data() + allow_size, deny, deny_size);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
