// Where the columns of some bands part.
#pragma once

#include "sdk/document/tables/bands.h"

namespace ocrc::sdk::tables {

struct Border {
  float at;
  bool is_ruled;
};

// Those between columns, from the left. Each has text on both sides.
std::vector<Border> borders_of(std::span<const Band> bands, const FlatPage& flat);

struct ColumnRange {
  uint32_t first;
  uint32_t last;
};

// A phrase that only just reaches over a border does not count as crossing it.
ColumnRange columns_of(const Box& phrase, std::span<const Border> borders);

}  // namespace ocrc::sdk::tables
