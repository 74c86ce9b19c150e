#include "sdk/outputs/pdf/single_page.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "sdk/outputs/pdf/contents.h"
#include "sdk/outputs/pdf/page_tree.h"

namespace ocrc::sdk {
namespace {

// Every reference to it then reads as null, and it is not written.
void erase(QPDF& pdf, const Object& object) {
  if (object.isIndirect()) pdf.replaceObject(object.getObjGen(), Object::newNull());
}

// Those of a tree's nodes that have children.
Objects branches(const Object& roots, const std::string& key) {
  Objects nodes = descendants(items(roots), key);
  std::erase_if(nodes, [&](const Object& node) { return items(at(node, key)).empty(); });
  return nodes;
}

void drop_nulls(Object parent, const std::string& key) {
  if (at(parent, key).isArray()) parent.replaceKey(key, Object::newArray(items(at(parent, key))));
}

// From the leaves up, erases each node that has lost all that it held.
void prune(QPDF& pdf, const Objects& nodes, const std::string& key) {
  for (const Object& node : nodes | std::views::reverse) {
    drop_nulls(node, key);
    if (items(at(node, key)).empty()) erase(pdf, node);
  }
}

bool has_lost_its_page(const Object& target) {
  const Object place = target.isArray() ? target : at(target, "/D");
  return !place.isArray() || place.getArrayNItems() == 0 || place.getArrayItem(0).isNull();
}

void prune_links(QPDF& pdf, const Object& page) {
  const Object catalog = pdf.getRoot();
  NameTree named = read_name_tree(at(catalog, "/Names", "/Dests"));
  std::erase_if(named, [](const auto& entry) { return has_lost_its_page(entry.second); });
  if (Object names = at(catalog, "/Names"); names.isDictionary()) {
    names.replaceKey("/Dests", make_tree(named));
  }
  for (const auto& [name, target] : entries(at(catalog, "/Dests"))) {
    has_lost_its_page(target) ? at(catalog, "/Dests").removeKey(name) : void(named[name] = target);
  }
  const auto leads_nowhere = [&](const Object& target) {
    if (target.isArray()) return has_lost_its_page(target);
    return !spelling(target).empty() && !named.contains(spelling(target));
  };
  const auto is_dead = [&](const Object& action) {
    return leads_nowhere(spelling(at(action, "/S")) == "/GoTo" ? at(action, "/D") : action);
  };
  const auto is_dead_link = [&](const Object& link) {
    return leads_nowhere(at(link, "/Dest")) || is_dead(at(link, "/A"));
  };

  if (is_dead(at(catalog, "/OpenAction"))) pdf.getRoot().removeKey("/OpenAction");
  if (Object annotations = at(page, "/Annots"); annotations.isArray()) {
    Objects kept = items(annotations);
    std::erase_if(kept, [&](const Object& annotation) {
      return spelling(at(annotation, "/Subtype")) == "/Link" && is_dead_link(annotation);
    });
    annotations.setArrayFromVector(kept);
  }
  const Objects bookmarks = descendants({at(catalog, "/Outlines")}, bookmarks_under);
  for (const Object& bookmark : bookmarks | std::views::reverse) {
    Objects kept = bookmarks_under(bookmark);
    std::erase_if(kept, [&](const Object& child) {
      return is_dead_link(child) && at(child, "/First").isNull();
    });
    for (Object child : kept) {
      if (!is_dead_link(child)) continue;
      child.removeKey("/Dest");
      child.removeKey("/A");
    }
    set_bookmarks(bookmark, kept);
  }
}

// Pages often share one list of all the file's pictures. Gives each user a list of its own.
void keep_only_drawn_objects(QPDF& pdf, const Object& page) {
  QPDFObjGen::set seen;
  for (Objects users{page}; !users.empty();) {
    Object user = users.back();
    users.pop_back();
    const Object resources = at(user, "/Resources");
    if (!at(resources, "/XObject").isDictionary()) continue;
    std::map<std::string, Object> drawn;
    bool complete = true;
    // A form without resources draws from those of its user.
    for (Objects sources{user.isStream() ? user : at(user, "/Contents")}; !sources.empty();) {
      const std::optional<std::string> content = decoded(sources.back());
      sources.pop_back();
      complete = complete && content;
      for_each_operation(content.value_or(""), [&](const Operation& operation) {
        if (operation.name != "Do") return;
        const Object object = at(resources, "/XObject", operation.resource());
        if (!object.isStream() || !drawn.emplace(operation.resource(), object).second) return;
        if (spelling(at(object, "/Subtype")) != "/Form") return;
        if (at(object, "/Resources").isNull()) return sources.push_back(object);
        if (seen.add(object.getObjGen())) users.push_back(object);
      });
    }
    if (!complete) continue;
    Object own = Object::newDictionary({{"/XObject", Object::newDictionary(drawn)}});
    for (const auto& [key, value] : entries(resources)) {
      if (key != "/XObject") own.replaceKey(key, shared_entry(pdf, resources, key));
    }
    (user.isStream() ? user.getDict() : user).replaceKey("/Resources", own);
  }
}

}  // namespace

void keep_only_page(QPDF& pdf, const Objects& pages, size_t index) {
  Object catalog = pdf.getRoot();
  const Object& page = pages[index];
  const Object structure = at(catalog, "/StructTreeRoot");
  const Objects fields = branches(at(catalog, "/AcroForm", "/Fields"), "/Kids");
  const Objects tags = branches(at(structure, "/K"), "/K");
  for (Object tag : tags) {
    // A child is a tag, which has a role; or content, on the page that it or its parent names.
    Objects kept = items(at(tag, "/K"));
    const size_t dropped = std::erase_if(kept, [&](const Object& child) {
      const Object place = at(at(child, "/Pg").isNull() ? tag : child, "/Pg");
      return at(child, "/S").isNull() && !place.isNull() && !place.isSameObjectAs(page);
    });
    if (dropped > 0) tag.replaceKey("/K", Object::newArray(kept));
  }

  set_pages(pdf, {page});
  std::set<QPDFObjGen> own{page.getObjGen()};
  for (const Object& annotation : items(at(page, "/Annots"))) own.insert(annotation.getObjGen());
  for (const Object& other : pages) {
    Objects parts = items(at(other, "/Annots"));
    parts.push_back(other);
    for (const Object& part : parts) {
      if (!own.contains(part.getObjGen())) erase(pdf, part);
    }
  }
  prune(pdf, fields, "/Kids");
  for (const char* key : {"/Fields", "/CO"}) drop_nulls(at(catalog, "/AcroForm"), key);
  prune(pdf, tags, "/K");
  drop_nulls(structure, "/K");
  prune_links(pdf, page);
  keep_only_drawn_objects(pdf, page);
  catalog.removeKey("/Threads");  // articles run from page to page
  Object(page).removeKey("/B");

  const Object label =
      label_at(read_number_tree(at(catalog, "/PageLabels")), static_cast<long long>(index));
  catalog.replaceKey("/PageLabels", label.isNull() ? label : make_tree(NumberTree{{0, label}}));
}

}  // namespace ocrc::sdk
