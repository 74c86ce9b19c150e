// Variants repeat many of each other's lists. In a flatbuffer, any number of tables can hold one.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "flatbuffers/flatbuffers.h"

namespace ocrc::compiler {

class SharingBuilder : public flatbuffers::FlatBufferBuilder {
 public:
  // Writes these numbers or structs, unless it has already. Let no other argument of the same call
  // write: their order, and so the plan's bytes, would be the C++ compiler's choice.
  template <typename T>
  auto shared(const std::vector<T>& values, size_t alignment = alignof(T)) {
    const std::string bytes(reinterpret_cast<const char*>(values.data()),
                            values.size() * sizeof(T));
    flatbuffers::uoffset_t& place = written_[{bytes, values.size(), alignment}];
    if (place == 0) {
      ForceVectorAlignment(values.size(), sizeof(T), alignment);
      if constexpr (std::is_class_v<T>) {
        place = CreateVectorOfStructs(values).o;
      } else {
        place = CreateVector(values).o;
      }
    }
    using Element = std::conditional_t<std::is_class_v<T>, const T*, T>;
    return flatbuffers::Offset<flatbuffers::Vector<Element>>(place);
  }

 private:
  std::map<std::tuple<std::string, size_t, size_t>, flatbuffers::uoffset_t> written_;
};

}  // namespace ocrc::compiler
