#include "sdk/outputs/pdf/joined_pdf.h"

#include <algorithm>

#include "sdk/outputs/pdf/contents.h"
#include "sdk/outputs/pdf/page_tree.h"

namespace ocrc::sdk {
namespace {

// What the file's metadata says of PDF/A, PDF/UA and PDF/X. Empty if it claims none.
std::string standard_of(const Object& catalog) {
  const std::string xmp = decoded(at(catalog, "/Metadata")).value_or("");
  std::string claims;
  for (const std::string_view property :
       {"pdfaid:part", "pdfaid:conformance", "pdfuaid:part", "pdfxid:GTS_PDFXVersion"}) {
    size_t from = xmp.find(property);
    if (from == std::string::npos) continue;
    from = std::min(xmp.size(), xmp.find_first_not_of("=>\"' \r\n", from + property.size()));
    claims.append(property).append(xmp, from, xmp.find_first_of("<\"'", from) - from);
  }
  return claims;
}

// The colour profiles of the devices that the file is meant for.
std::string colours_of(const Object& catalog) {
  std::string profiles;
  for (const Object& intent : items(at(catalog, "/OutputIntents"))) {
    profiles += decoded(at(intent, "/DestOutputProfile")).value_or("");
  }
  return profiles;
}

}  // namespace

JoinedPdf::JoinedPdf(Spool& spool) : spool_(spool) {
  pdf_.emptyPDF();
  pdf_.setSuppressWarnings(true);
  catalog_ = pdf_.getRoot();
  outlines_ = pdf_.makeIndirectObject("<</Type/Outlines>>"_qpdf);
  structure_ = pdf_.makeIndirectObject("<</Type/StructTreeRoot>>"_qpdf);
  pdf_.getTrailer().replaceKey(
      "/Info", pdf_.makeIndirectObject(Object::parse("<</Producer(ocrc " OCRC_VERSION ")>>")));
}

void JoinedPdf::add_page(const Object& page) {
  version_.updateIfGreater({1, 7});
  note_part({}, false);
  add_labels({});
  pages_.push_back(page);
}

void JoinedPdf::add_file(QPDF& source, const Objects& pages,
                         const std::vector<std::pair<Object, Object>>& shared) {
  set_pages(source, pages);
  const Object catalog = source.getRoot();
  const Object structure = at(catalog, "/StructTreeRoot");
  renaming_.begin(catalog);
  ObjectCopier copier(pdf_, spool_, std::bind_front(&Renaming::adjust, &renaming_));
  for (const auto& [original, counterpart] : shared) copier.equate(original, counterpart);
  copier.equate(catalog, catalog_);
  copier.equate(at(catalog, "/Pages"), at(catalog_, "/Pages"));
  copier.equate(at(catalog, "/Outlines"), outlines_);
  copier.equate(structure, structure_);

  version_.updateIfGreater(source.getVersionAsPDFVersion());
  note_part({standard_of(catalog), colours_of(catalog)}, structure.isDictionary());
  add_form(at(catalog, "/AcroForm"), copier);  // first, since it changes the fields
  add_labels(read_number_tree(copier.copy(at(catalog, "/PageLabels"))));
  for (const Object& page : pages) pages_.push_back(copier.copy(page));
  for (const Object& bookmark : bookmarks_under(at(catalog, "/Outlines"))) {
    bookmarks_.push_back(copier.copy(bookmark));
  }
  add_names(catalog, copier);
  add_layers(at(catalog, "/OCProperties"), copier);
  add_tags(structure, copier);
  for (const char* key : {"/Threads", "/AF"})
    extend(catalog_, key, copier.copy_items(at(catalog, key)));

  // A file has only one of each of these, so the first file's stand.
  if (std::exchange(any_file_, true)) return;
  for (const char* key : {"/Lang", "/Metadata", "/OutputIntents", "/PageLayout", "/PageMode",
                          "/ViewerPreferences", "/URI", "/MarkInfo"}) {
    catalog_.replaceKey(key, copier.copy(at(catalog, key)));
  }
  if (pages_.size() == pages.size()) {
    catalog_.replaceKey("/OpenAction", copier.copy(at(catalog, "/OpenAction")));
  }
  if (const Object info = at(source.getTrailer(), "/Info"); info.isDictionary()) {
    pdf_.getTrailer().replaceKey("/Info", copier.copy(info));
    shared_entry(pdf_, pdf_.getTrailer(), "/Info");
  }
}

void JoinedPdf::note_part(const Promises& promises, bool tagged) {
  if (!first_promises_) first_promises_ = promises;
  any_standard_ = any_standard_ || !promises.standard.empty();
  same_standard_ = same_standard_ && promises.standard == first_promises_->standard;
  same_colours_ = same_colours_ && promises.colours == first_promises_->colours;
  all_tagged_ = all_tagged_ && tagged;
}

// For the pages that come next. Those without labels are known by their place in the whole.
void JoinedPdf::add_labels(const NumberTree& labels) {
  const auto first = std::ssize(pages_);
  labels_.erase(labels_.lower_bound(first), labels_.end());
  if (!labels.contains(0) && !numbering_plainly_) {
    labels_[first] = Object::newDictionary(
        {{"/S", Object::newName("/D")}, {"/St", Object::newInteger(first + 1)}});
  }
  for (const auto& [index, range] : labels) {
    if (index >= 0) labels_[first + index] = range;
  }
  numbering_plainly_ = labels.empty();
  any_labels_ = any_labels_ || !labels.empty();
}

void JoinedPdf::add_names(const Object& catalog, ObjectCopier& copier) {
  for (const auto& [kind, tree] : entries(at(catalog, "/Names"))) {
    for (const auto& [name, value] : read_name_tree(tree)) {
      names_[kind][renaming_.new_name(kind, name)] = copier.copy(value);
    }
  }
  add_renamed("/Dests", catalog, catalog_, copier);
}

// Adds the entries of the dictionary that `from` has under `kind` to that of `to`.
void JoinedPdf::add_renamed(const std::string& kind, const Object& from, Object to,
                            ObjectCopier& copier) {
  for (const auto& [name, value] : entries(at(from, kind))) {
    dictionary_in(to, kind).replaceKey(renaming_.new_name(kind, name), copier.copy(value));
  }
  if (kind == "/Dests") shared_entry(pdf_, to, kind);  // the standard asks for a reference
}

void JoinedPdf::add_form(const Object& form, ObjectCopier& copier) {
  Objects fields = items(at(form, "/Fields"));
  std::erase_if(fields, [](const Object& field) { return !field.isDictionary(); });
  if (fields.empty()) return;
  for (Object field : fields) {
    for (const char* inherited_key : {"/DA", "/Q"}) {
      if (!field.hasKey(inherited_key)) field.replaceKey(inherited_key, at(form, inherited_key));
    }
  }
  Object joined = dictionary_in(catalog_, "/AcroForm");
  for (const char* key : {"/Fields", "/CO"}) extend(joined, key, copier.copy_items(at(form, key)));
  for (const auto& [kind, resources] : entries(at(form, "/DR"))) {
    add_renamed(kind, at(form, "/DR"), dictionary_in(joined, "/DR"), copier);
  }
  if (at(form, "/NeedAppearances").unparseResolved() == "true") {
    joined.replaceKey("/NeedAppearances", Object::newBool(true));
  }
}

void JoinedPdf::add_layers(const Object& layers, ObjectCopier& copier) {
  const Objects groups = copier.copy_items(at(layers, "/OCGs"));
  if (groups.empty()) return;
  Object joined = dictionary_in(catalog_, "/OCProperties");
  extend(joined, "/OCGs", groups);
  extend(joined, "/Configs", copier.copy_items(at(layers, "/Configs")));
  const Object given = copier.copy(at(layers, "/D"));
  Object defaults = dictionary_in(joined, "/D");
  if (!defaults.hasKey("/Name")) defaults.replaceKey("/Name", at(given, "/Name"));
  for (const char* key : {"/OFF", "/Order", "/RBGroups", "/Locked", "/AS"}) {
    extend(defaults, key, items(at(given, key)));
  }
  if (spelling(at(given, "/BaseState")) != "/OFF") return;
  QPDFObjGen::set settled;
  for (const char* key : {"/ON", "/OFF"}) {
    for (const Object& group : items(at(given, key))) settled.add(group.getObjGen());
  }
  for (const Object& group : groups) {
    if (settled.add(group.getObjGen())) extend(defaults, "/OFF", {group});
  }
}

void JoinedPdf::add_tags(const Object& structure, ObjectCopier& copier) {
  if (!structure.isDictionary()) return;
  catalog_.replaceKey("/StructTreeRoot", structure_);
  for (const char* key : {"/K", "/Namespaces"}) {
    extend(structure_, key, copier.copy_items(at(structure, key)));
  }
  for (const auto& [key, parent] : read_number_tree(at(structure, "/ParentTree"))) {
    tag_parents_.emplace(renaming_.new_parent_key(key), copier.copy(parent));
  }
  for (const auto& [name, tag] : read_name_tree(at(structure, "/IDTree"))) {
    tag_names_[renaming_.new_name("/IDTree", name)] = copier.copy(tag);
  }
  add_renamed("/ClassMap", structure, structure_, copier);
  for (const auto& [role, meaning] : entries(at(structure, "/RoleMap"))) {
    if (!meaning.isName()) continue;
    // A role may stand for another, or for the standard one of its own name.
    const std::string name = spelling(meaning);
    dictionary_in(structure_, "/RoleMap")
        .replaceKey(renaming_.new_name("/RoleMap", role),
                    Object::newName(name == role ? name : renaming_.new_name("/RoleMap", name)));
  }
}

void JoinedPdf::finish() {
  set_pages(pdf_, pages_);
  const auto tree = [&](const auto& entries) {
    return pdf_.makeIndirectObject(make_tree(entries));
  };
  for (const auto& [kind, names] : names_)
    dictionary_in(catalog_, "/Names").replaceKey(kind, tree(names));
  if (any_labels_) catalog_.replaceKey("/PageLabels", tree(labels_));
  if (!bookmarks_.empty()) {
    set_bookmarks(outlines_, bookmarks_);
    catalog_.replaceKey("/Outlines", outlines_);
  }
  structure_.replaceKey("/ParentTree", tree(tag_parents_));
  structure_.replaceKey("/ParentTreeNextKey", Object::newInteger(renaming_.next_parent_key()));
  if (!tag_names_.empty()) structure_.replaceKey("/IDTree", tree(tag_names_));
  if (!all_tagged_) catalog_.removeKey("/MarkInfo");
  if (!same_colours_) catalog_.removeKey("/OutputIntents");  // it would tint the other parts
  if (loses_standard()) catalog_.removeKey("/Metadata");
}

}  // namespace ocrc::sdk
