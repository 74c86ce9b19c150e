// The weights that a Vulkan variant binds, which a plan stores once and says how to arrange.
#pragma once

#include <cstdint>

#include "runtime/plan/layout.h"

namespace ocrc::runtime {

constexpr uint64_t kUnusedBlob = UINT64_MAX;

size_t element_count(const fb::Matrix& matrix);
uint64_t bound_size(const fb::Blob& blob);
// Gives each blob that the variant uses an offset in one allocation, whose size it adds to `total`.
Status lay_out_weights(const fb::Plan& plan, const fb::Variant& variant, uint64_t max_range,
                       Vector<uint64_t>& offsets, uint64_t& total);
// Writes bound_size() bytes, in order.
void arrange_blob(const fb::Plan& plan, const fb::Blob& blob, uint8_t* to);

}  // namespace ocrc::runtime
