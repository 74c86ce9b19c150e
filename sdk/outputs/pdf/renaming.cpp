#include "sdk/outputs/pdf/renaming.h"

#include <algorithm>
#include <ranges>

#include "sdk/outputs/pdf/contents.h"

namespace ocrc::sdk {
namespace {

// The name may be in UTF-16, as its byte order mark then says.
std::string numbered(std::string name, int number) {
  const bool wide = name.starts_with("\xFE\xFF");
  for (const char c : "_" + std::to_string(number))
    name += wide ? std::string{'\0', c} : std::string{c};
  return name;
}

// One text can be spelt in several encodings.
std::string as_text(const std::string& name) { return Object::newString(name).getUTF8Value(); }

}  // namespace

template <typename Names>
void Renaming::claim(const std::string& kind, const Names& names) {
  std::set<std::string>& taken = taken_[kind];
  std::set<std::string> own;
  for (const auto& [name, value] : names) own.insert(as_text(name));
  for (const auto& [name, value] : names) {
    if (!taken.contains(as_text(name))) continue;
    std::string fresh = numbered(name, files_);
    while (taken.contains(as_text(fresh)) || !own.insert(as_text(fresh)).second) {
      fresh = numbered(fresh, files_);
    }
    renamed_[kind][name] = fresh;
  }
  taken.merge(own);
}

void Renaming::begin(const Object& catalog) {
  ++files_;
  renamed_.clear();
  top_fields_.clear();
  first_parent_key_ = next_parent_key_;
  for (const auto& [kind, tree] : entries(at(catalog, "/Names"))) claim(kind, read_name_tree(tree));
  claim("/Dests", entries(at(catalog, "/Dests")));
  claim("/Font", entries(at(catalog, "/AcroForm", "/DR", "/Font")));
  const Object structure = at(catalog, "/StructTreeRoot");
  claim("/IDTree", read_name_tree(at(structure, "/IDTree")));
  for (const char* kind : {"/RoleMap", "/ClassMap"}) claim(kind, entries(at(structure, kind)));
  if (const NumberTree parents = read_number_tree(at(structure, "/ParentTree")); !parents.empty()) {
    next_parent_key_ = new_parent_key(std::max(0LL, parents.rbegin()->first) + 1);
  }

  // A field's full name begins with that of its first ancestor that has one.
  NameTree fields;
  QPDFObjGen::set seen;
  const auto unnamed_kids = [&](const Object& field) {
    const Object kids = at(field, "/Kids");
    return at(field, "/T").isNull() && seen.add(kids.getObjGen()) ? items(kids) : Objects();
  };
  for (const Object& field :
       descendants(items(at(catalog, "/AcroForm", "/Fields")), unnamed_kids)) {
    if (!at(field, "/T").isString() || !field.isIndirect()) continue;
    fields.emplace(spelling(at(field, "/T")), field);
    top_fields_.insert(field.getObjGen());
  }
  claim("/Fields", fields);
}

std::string Renaming::new_name(const std::string& kind, const std::string& name) const {
  const auto names = renamed_.find(kind);
  return names != renamed_.end() && names->second.contains(name) ? names->second.at(name) : name;
}

void Renaming::adjust(const Object& original, Object copy) const {
  rename_entry("/Dests", original, copy, "/Dest");
  if (spelling(at(original, "/S")) == "/GoTo") rename_entry("/Dests", original, copy, "/D");
  if (top_fields_.contains(original.getObjGen())) rename_entry("/Fields", original, copy, "/T");
  if (at(original, "/S").isName() && at(original, "/P").isDictionary()) {  // a tag
    rename_entry("/IDTree", original, copy, "/ID");
    rename_entry("/RoleMap", original, copy, "/S");
    rename_entry("/ClassMap", original, copy, "/C");
  }
  if (at(original, "/Headers").isArray()) rename_entry("/IDTree", original, copy, "/Headers");
  if (const Object appearance = at(original, "/DA"); appearance.isString()) {
    copy.replaceKey("/DA", Object::newString(with_new_fonts(spelling(appearance))));
  }
  for (const char* key : {"/StructParent", "/StructParents"}) {
    if (!at(original, key).isInteger()) continue;
    const long long parent_key = new_parent_key(integer_or(at(original, key), 0));
    // One that its own file does not list must not find another file's tags.
    copy.replaceKey(
        key, parent_key < next_parent_key_ ? Object::newInteger(parent_key) : Object::newNull());
  }
}

// The entry is a name or a string; or, for tags, an array of them.
void Renaming::rename_entry(const std::string& kind, const Object& original, Object copy,
                            const std::string& key) const {
  const auto renamed = [&](const Object& name) {
    const std::string fresh = new_name(kind, spelling(name));
    return name.isName() ? Object::newName(fresh) : Object::newString(fresh);
  };
  const Object value = at(original, key);
  if (!spelling(value).empty()) copy.replaceKey(key, renamed(value));
  if (!value.isArray() || kind == "/Dests") return;
  Objects names = items(value);
  std::erase_if(names, [](const Object& name) { return spelling(name).empty(); });
  std::ranges::transform(names, names.begin(), renamed);
  copy.replaceKey(key, Object::newArray(names));
}

std::string Renaming::with_new_fonts(const std::string& appearance) const {
  std::string result;
  for_each_operation(appearance, [&](Operation& operation) {
    const std::string font = new_name("/Font", operation.resource());
    if (operation.name == "Tf" && font != operation.resource()) {
      const std::string& old = operation.operands[0].getRawValue();
      operation.source.replace(operation.source.find(old), old.size(),
                               Object::newName(font).unparse());
    }
    result += operation.source;
  });
  return result;
}

}  // namespace ocrc::sdk
