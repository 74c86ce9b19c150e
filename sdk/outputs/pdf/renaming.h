// Names and numbers that are unique within a PDF, and must stay so when several are joined.
#pragma once

#include <map>
#include <set>
#include <string>

#include "sdk/outputs/pdf/objects.h"

namespace ocrc::sdk {

class Renaming {
 public:
  // Before each PDF is copied. Those of its names that an earlier one had get a number, as in
  // "total_2".
  void begin(const Object& catalog);

  // `kind` is the key under which such names are listed, such as "/EmbeddedFiles".
  std::string new_name(const std::string& kind, const std::string& name) const;
  // For the keys of its tags' /ParentTree.
  long long new_parent_key(long long key) const { return first_parent_key_ + key; }
  long long next_parent_key() const { return next_parent_key_; }

  // Rewrites those entries of a copied dictionary that refer to something by name or number.
  void adjust(const Object& original, Object copy) const;

 private:
  template <typename Names>
  void claim(const std::string& kind, const Names& names);
  void rename_entry(const std::string& kind, const Object& original, Object copy,
                    const std::string& key) const;
  std::string with_new_fonts(const std::string& appearance) const;

  int files_ = 0;
  std::map<std::string, std::set<std::string>> taken_;                 // by kind
  std::map<std::string, std::map<std::string, std::string>> renamed_;  // in this file, by kind
  std::set<QPDFObjGen> top_fields_;
  long long first_parent_key_ = 0;
  long long next_parent_key_ = 0;
};

}  // namespace ocrc::sdk
