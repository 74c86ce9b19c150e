// PDF objects as files really hold them: any value may be missing or of the wrong type, and any
// tree may have loops or be very deep.
#pragma once

#include <functional>
#include <map>
#include <qpdf/QPDF.hh>
#include <string>
#include <utility>
#include <vector>

namespace ocrc::sdk {

using Object = QPDFObjectHandle;
using Objects = std::vector<Object>;

// Follows keys through dictionaries and streams. Null if one is missing.
template <typename... Keys>
Object at(Object object, const std::string& key, const Keys&... more) {
  if (object.isStream()) object = object.getDict();
  Object value = object.isDictionary() ? object.getKey(key) : Object::newNull();
  if constexpr (sizeof...(more) == 0) {
    return value;
  } else {
    return at(value, more...);
  }
}

// An array's items, without nulls. Anything else is taken as an array of one.
Objects items(const Object& array);
std::map<std::string, Object> entries(const Object& dictionary);
// A string's bytes, or a name with its slash. Otherwise empty.
std::string spelling(const Object& object);
long long integer_or(const Object& object, long long otherwise);

// The dictionary under this key, which is made if there is none.
Object dictionary_in(Object parent, const std::string& key);
// Adds to the array under this key, which is made if there is none.
void extend(Object parent, const std::string& key, const Objects& more);
// Moves the value under this key to an object of its own, so that copies of `parent` share it.
Object shared_entry(QPDF& pdf, Object parent, const std::string& key);

// The dictionaries among `roots` and below them: each once, in order, and before its children.
Objects descendants(const Objects& roots, const std::function<Objects(const Object&)>& children);
Objects descendants(const Objects& roots, const std::string& key);

// The bookmarks directly under a bookmark, or under the root of them all.
Objects bookmarks_under(const Object& parent);
// Links them to each other and to their parent, and counts those that show.
void set_bookmarks(Object parent, const Objects& children);

using NameTree = std::map<std::string, Object>;  // by the bytes of each name
using NumberTree = std::map<long long, Object>;
NameTree read_name_tree(const Object& root);
NumberTree read_number_tree(const Object& root);
Object make_tree(const NameTree& tree);
Object make_tree(const NumberTree& tree);

}  // namespace ocrc::sdk
