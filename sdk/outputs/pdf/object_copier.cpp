#include "sdk/outputs/pdf/object_copier.h"

#include <qpdf/Pl_String.hh>

#include "sdk/outputs/pdf/streams.h"

namespace ocrc::sdk {

void ObjectCopier::equate(const Object& original, const Object& counterpart) {
  if (original.isIndirect()) copies_.emplace(original.getObjGen(), counterpart);
}

Object ObjectCopier::copy(const Object& original) {
  Object result = reference_to(original);
  while (!waiting_.empty()) {
    Object next = waiting_.back();
    waiting_.pop_back();
    Object place = copies_.at(next.getObjGen());
    if (next.isStream()) {
      std::string bytes;
      Pl_String collect("stream", nullptr, bytes);
      next.pipeStreamData(&collect, nullptr, 0, qpdf_dl_none, true);
      fill_from_spool(place, spool_, spool_.write(bytes), copy_value(next.getDict()));
    } else {
      into_.replaceObject(place.getObjGen(), copy_value(next));
    }
  }
  return result;
}

Object ObjectCopier::reference_to(const Object& original) {
  if (!original.isIndirect() || original.isScalar()) return copy_value(original);
  const auto [entry, added] = copies_.try_emplace(original.getObjGen());
  if (added) {
    entry->second =
        original.isStream() ? into_.newStream() : into_.makeIndirectObject(Object::newDictionary());
    waiting_.push_back(original);
  }
  return entry->second;
}

// qpdf's parser bounds how deeply direct objects nest.
Object ObjectCopier::copy_value(const Object& original) {
  if (original.isArray()) {
    Objects copies = original.getArrayAsVector();
    for (Object& item : copies) item = reference_to(item);
    return Object::newArray(copies);
  }
  if (original.isDictionary()) {
    auto copies = entries(original);
    for (auto& [key, value] : copies) value = reference_to(value);
    Object dictionary = Object::newDictionary(copies);
    adjust_(original, dictionary);
    return dictionary;
  }
  if (original.isString()) return Object::newString(original.getStringValue());
  if (original.isName()) return Object::newName(original.getName());
  if (original.isInteger()) return Object::newInteger(original.getIntValue());
  if (original.isReal()) return Object::newReal(original.getRealValue());
  return original.isBool() ? Object::newBool(original.getBoolValue()) : Object::newNull();
}

}  // namespace ocrc::sdk
