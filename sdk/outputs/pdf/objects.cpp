#include "sdk/outputs/pdf/objects.h"

#include <algorithm>

namespace ocrc::sdk {
namespace {

template <typename Tree, typename KeyOf>
Tree read_tree(const Object& root, const std::string& kind, const KeyOf& key_of) {
  Tree tree;
  for (const Object& node : descendants({root}, "/Kids")) {
    const Object array = at(node, kind);
    const Objects pairs = array.isArray() ? array.getArrayAsVector() : Objects();
    for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
      if (!pairs[i + 1].isNull()) tree.emplace(key_of(pairs[i]), pairs[i + 1]);
    }
  }
  return tree;
}

template <typename Tree, typename MakeKey>
Object flat_tree(const Tree& tree, const std::string& kind, const MakeKey& make_key) {
  Objects pairs;
  for (const auto& [key, value] : tree) pairs.insert(pairs.end(), {make_key(key), value});
  return Object::newDictionary({{kind, Object::newArray(pairs)}});
}

}  // namespace

Objects items(const Object& array) {
  Objects all = array.isArray() ? array.getArrayAsVector() : Objects{array};
  std::erase_if(all, [](const Object& item) { return item.isNull(); });
  return all;
}

std::map<std::string, Object> entries(const Object& dictionary) {
  if (!dictionary.isDictionary()) return {};
  auto all = dictionary.getDictAsMap();
  std::erase_if(all, [](const auto& entry) { return entry.second.isNull(); });
  return all;
}

std::string spelling(const Object& object) {
  if (object.isString()) return object.getStringValue();
  return object.isName() ? object.getName() : "";
}

long long integer_or(const Object& object, long long otherwise) {
  constexpr double kLargest = 1LL << 31;  // in any PDF; sums of these cannot overflow
  if (!object.isNumber()) return otherwise;
  return static_cast<long long>(std::clamp(object.getNumericValue(), -kLargest, kLargest));
}

Object dictionary_in(Object parent, const std::string& key) {
  if (parent.isStream()) parent = parent.getDict();
  if (!at(parent, key).isDictionary()) parent.replaceKey(key, Object::newDictionary());
  return at(parent, key);
}

void extend(Object parent, const std::string& key, const Objects& more) {
  if (more.empty()) return;
  if (!at(parent, key).isArray()) parent.replaceKey(key, Object::newArray());
  for (const Object& item : more) at(parent, key).appendItem(item);
}

Object shared_entry(QPDF& pdf, Object parent, const std::string& key) {
  Object value = at(parent, key);
  if (value.isIndirect() || value.isScalar()) return value;
  return parent.replaceKeyAndGetNew(key, pdf.makeIndirectObject(value));
}

Objects descendants(const Objects& roots, const std::function<Objects(const Object&)>& children) {
  Objects found;
  QPDFObjGen::set seen;
  for (Objects waiting(roots.rbegin(), roots.rend()); !waiting.empty();) {
    const Object node = waiting.back();
    waiting.pop_back();
    if (!node.isDictionary() || !seen.add(node.getObjGen())) continue;
    found.push_back(node);
    const Objects below = children(node);
    waiting.insert(waiting.end(), below.rbegin(), below.rend());
  }
  return found;
}

Objects descendants(const Objects& roots, const std::string& key) {
  QPDFObjGen::set arrays;  // one of these may close a loop through direct dictionaries
  return descendants(roots, [&](const Object& node) {
    const Object below = at(node, key);
    return !below.isArray() || arrays.add(below.getObjGen()) ? items(below) : Objects();
  });
}

Objects bookmarks_under(const Object& parent) {
  Objects children = descendants({at(parent, "/First")}, "/Next");
  std::erase_if(children, [](const Object& child) { return !child.isIndirect(); });
  return children;
}

void set_bookmarks(Object parent, const Objects& children) {
  const auto child = [&](size_t i) {
    return i < children.size() ? children[i] : Object::newNull();
  };
  long long shown = 0;
  for (size_t i = 0; i < children.size(); ++i) {
    child(i).replaceKey("/Parent", parent);
    child(i).replaceKey("/Prev", child(i - 1));
    child(i).replaceKey("/Next", child(i + 1));
    shown += 1 + std::max(0LL, integer_or(at(child(i), "/Count"), 0));
  }
  parent.replaceKey("/First", child(0));
  parent.replaceKey("/Last", child(children.size() - 1));
  const bool closed = integer_or(at(parent, "/Count"), 0) < 0;
  parent.replaceKey("/Count",
                    shown == 0 ? Object::newNull() : Object::newInteger(closed ? -shown : shown));
}

NameTree read_name_tree(const Object& root) {
  return read_tree<NameTree>(root, "/Names", spelling);
}

NumberTree read_number_tree(const Object& root) {
  return read_tree<NumberTree>(root, "/Nums", [](const Object& key) { return integer_or(key, 0); });
}

Object make_tree(const NameTree& tree) { return flat_tree(tree, "/Names", Object::newString); }
Object make_tree(const NumberTree& tree) { return flat_tree(tree, "/Nums", Object::newInteger); }

}  // namespace ocrc::sdk
