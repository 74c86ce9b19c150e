// The settings of an OCR set's networks. They arrive as text, from wherever, and are checked here.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "sdk/options/table.h"

namespace ocrc::sdk {

struct SettingKind {
  std::string_view role;
  std::string_view key;  // PaddleOCR's own name where it has one; also the key in ONNX metadata
  std::string flag;
  const char* form;
  const char* help;
  const Option* read_option = nullptr;  // if it is the plan's value for one

  std::string name() const { return std::string(role) + "." + std::string(key); }
};

std::span<const SettingKind> setting_kinds();

// By SettingKind::name(), as in a plan's provenance.
using SettingTexts = std::map<std::string, std::string>;

// Those of one network. The first value offered for a key stands.
class Settings {
 public:
  // Starts with the user's own.
  Settings(std::string_view role, const SettingTexts& given);

  // `place` says where the value stands, for a message.
  void offer(const std::string& key, std::string text, std::string place);
  void offer_metadata(const std::map<std::string, std::string>& metadata, const std::string& file);
  void offer_usual(const std::map<std::string, std::string>& usual);
  bool has(const std::string& key) const { return values_.contains(key); }
  std::string flag_of(std::string_view key) const;

  // Each fails on a value that makes no sense.
  float number(const std::string& key, float least, float most);
  float read_option(const std::string& key);  // within the range that it has in a reading
  int size(const std::string& key);
  std::array<float, 3> triple(const std::string& key, float least, float most);
  bool choice(const std::string& key, const std::string& yes, const std::string& no);
  [[noreturn]] void refuse(const std::string& key, std::string_view expected) const;

  // Those that were asked for, spelt in one way whatever their source.
  const SettingTexts& used() const { return used_; }
  // In words, those of them for which only the usual value was offered.
  const std::string& assumed() const { return assumed_; }

 private:
  struct Offer {
    std::string text;
    std::string place;  // empty for the usual value
  };

  void use(const std::string& key, const std::string& text);

  std::string role_;
  std::map<std::string, Offer> values_;
  SettingTexts used_;
  std::string assumed_;
};

}  // namespace ocrc::sdk
