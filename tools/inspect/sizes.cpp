#include "tools/inspect/sizes.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

namespace ocrc::tools {
namespace {

constexpr const char* kWeights = "weights";
constexpr const char* kConstants = "constants";
constexpr const char* kArrangements = "arrangements";
constexpr const char* kKernels = "kernels";
constexpr const char* kSelfTests = "self_tests";
constexpr const char* kDictionary = "dictionary";
constexpr const char* kSteps = "steps";  // and all else

class Tally {
 public:
  explicit Tally(size_t file_bytes) {
    for (const char* part :
         {kWeights, kConstants, kArrangements, kKernels, kSelfTests, kDictionary})
      parts_[part] = 0;
    parts_[kSteps] = file_bytes;
  }

  // With the word that holds its length.
  template <typename T>
  void add(const char* part, const flatbuffers::Vector<T>* values) {
    if (values == nullptr || !counted_.insert(values).second) return;
    const size_t rest = parts_[kSteps];
    const size_t bytes = sizeof(flatbuffers::uoffset_t) +
                         values->size() * flatbuffers::IndirectHelper<T>::element_stride;
    const size_t counted = std::min(bytes, rest);  // in a damaged plan, vectors may overlap
    parts_[part] = parts_[part].get<size_t>() + counted;
    parts_[kSteps] = rest - counted;
  }

  [[nodiscard]] const sdk::Json& parts() const { return parts_; }

 private:
  sdk::Json parts_;
  std::set<const void*> counted_;
};

void add_weights(const fb::Plan& plan, Tally& tally) {
  if (plan.matrices() != nullptr) {
    for (const fb::Matrix* matrix : *plan.matrices()) tally.add(kWeights, matrix->bytes());
  }
  tally.add(kArrangements, plan.patterns());
  for (const fb::Blob* blob : *plan.weights()) {
    // Format 1 has no matrices: its weights are in the blobs, among the constants.
    tally.add(plan.matrices() != nullptr ? kConstants : kWeights, blob->bytes());
    if (blob->arrangements() == nullptr) continue;
    for (const fb::Arrangement* part : *blob->arrangements())
      tally.add(kArrangements, part->runs());
  }
}

void add_constants(const fb::CpuStep& step, Tally& tally) {
  for (const fb::CpuOperation* operation : *step.operations()) {
    tally.add(kConstants, operation->constants());
    if (const auto* product = operation->kernel_as_CpuProduct()) {
      tally.add(kConstants, product->bias());
      tally.add(kConstants, product->input_means());
    } else if (const auto* depthwise = operation->kernel_as_CpuDepthwise()) {
      tally.add(kConstants, depthwise->bias());
    } else if (const auto* fill = operation->kernel_as_CpuFill()) {
      tally.add(kConstants, fill->values());
    }
  }
}

void add_program(const fb::Program& program, Tally& tally) {
  for (const fb::Step* step : *program.steps()) {
    if (step->cpu() != nullptr) add_constants(*step->cpu(), tally);
  }
  if (const fb::SelfTest* test = program.self_test()) {
    for (const fb::Blob* input : *test->inputs()) tally.add(kSelfTests, input->bytes());
    for (const fb::Check* check : *test->checks()) tally.add(kSelfTests, check->expected());
    tally.add(kSelfTests, test->allowed());
  }
}

}  // namespace

sdk::Json bytes_by_part(const fb::Plan& plan, size_t file_bytes) {
  Tally tally(file_bytes);
  add_weights(plan, tally);
  tally.add(kKernels, plan.code());
  for (const fb::Variant* variant : *plan.variants()) {
    for (const fb::Pipeline* pipeline : *variant->pipelines()) {
      tally.add(kKernels, pipeline->spirv());
      if (pipeline->packed() != nullptr) tally.add(kKernels, pipeline->packed()->passages());
    }
    for (const fb::Program* program : *variant->programs()) add_program(*program, tally);
  }
  if (const fb::OcrSettings* settings = plan.ocr()) {
    tally.add(kDictionary, settings->characters());
    for (const flatbuffers::String* entry : *settings->characters()) tally.add(kDictionary, entry);
  }
  return tally.parts();
}

}  // namespace ocrc::tools
