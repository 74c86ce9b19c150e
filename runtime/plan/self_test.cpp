#include "runtime/plan/self_test.h"

#include <cmath>
#include <cstring>

#include "runtime/plan/elements.h"

namespace ocrc::runtime {
namespace {

Status fill_inputs(Context& context, const Program& program, const BatchSize& size) {
  uint32_t used = 0;
  for (uint32_t i = 0; i < program.spec->ports()->size(); ++i) {
    const fb::Port& port = *program.spec->ports()->Get(i);
    if (port.output()) continue;
    const auto& blob = *program.spec->self_test()->inputs()->Get(used++)->bytes();
    uint8_t* to = nullptr;
    if (is_picture(port)) {
      OCRC_TRY(context.write_picture(blob.size(), to));
    } else {
      to = context.ports(program).input(i);
    }
    const uint64_t bytes =
        takes_pictures(*program.spec) ? blob.size() : evaluate(*port.bytes(), size);
    for (uint64_t at = 0; at < bytes && !blob.empty(); at += blob.size()) {
      std::memcpy(to + at, blob.data(),
                  static_cast<size_t>(std::min<uint64_t>(blob.size(), bytes - at)));
    }
  }
  return OCRC_OK;
}

Status compare(Context& context, const Program& program, uint32_t index) {
  const fb::Check& check = *program.spec->self_test()->checks()->Get(index);
  const Span<const float> expected = span_of(check.expected());
  Vector<uint8_t> copy;
  const bool in_arena = check.where()->space() == fb::Space::Arena;
  if (in_arena) {
    OCRC_TRY(copy.resize(expected.size() * element_bytes(check.element())));
    OCRC_TRY(context.read_arena(program, *check.where(), copy));
  }
  const uint8_t* actual =
      in_arena ? copy.data() : context.ports(program).output(check.where()->index());
  double error_squared = 0;
  double norm_squared = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    const double wanted = expected[i];
    if (std::isnan(wanted)) continue;
    const double difference = element_at(actual, check.element(), i) - wanted;
    error_squared += difference * difference;
    norm_squared += wanted * wanted;
  }
  const double error = std::sqrt(error_squared);
  const double allowed = check.tolerance() * std::sqrt(norm_squared) + check.floor();
  if (error <= allowed) return OCRC_OK;
  return fail(OCRC_UNSUPPORTED, "\"%s\" failed its self-test (check %u: error %g, allowed %g)",
              program.name(), index, error, allowed);
}

}  // namespace

Status run_self_test(Context& context, const Program& program) {
  const fb::SelfTest* test = program.spec->self_test();
  if (test == nullptr) return OCRC_OK;
  const Batch batch{span_of(test->item_granules()), test->cross(), span_of(test->allowed())};
  OCRC_TRY(context.prepare(program, batch));
  OCRC_TRY(fill_inputs(context, program, batch.size()));
  const Status status = context.run(program);
  if (status == OCRC_OVERFLOW || status == OCRC_TOO_LARGE) {
    return fail(OCRC_UNSUPPORTED, "\"%s\" failed its self-test (%s)", program.name(), last_error());
  }
  OCRC_TRY(status);
  for (uint32_t i = 0; i < test->checks()->size(); ++i) OCRC_TRY(compare(context, program, i));
  return OCRC_OK;
}

}  // namespace ocrc::runtime
