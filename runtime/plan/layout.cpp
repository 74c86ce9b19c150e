#include "runtime/plan/layout.h"

namespace ocrc::runtime {

uint64_t BatchSize::count(fb::Per per) const {
  switch (per) {
    case fb::Per::Item:
      return items;
    case fb::Per::Granule:
      return granules;
    case fb::Per::Cross:
      return cross;
    case fb::Per::Cell:
      return cells();
    default:
      return 1;
  }
}

BatchSize Batch::size() const {
  BatchSize size{static_cast<uint32_t>(item_granules.size()), 0, cross};
  for (const uint32_t granules : item_granules) size.granules += granules;
  return size;
}

uint64_t evaluate(const fb::Extent& extent, const BatchSize& size) {
  return ceil_div<uint64_t>(extent.count() * size.count(extent.per()), extent.divisor());
}

uint64_t upper_bound(const fb::Extent& extent, uint64_t cells) {
  return ceil_div<uint64_t>(extent.count() * (extent.per() == fb::Per::One ? 1 : cells),
                            extent.divisor());
}

uint32_t find_port(const fb::Program& program, const char* name, bool output) {
  for (uint32_t i = 0; i < program.ports()->size(); ++i) {
    const fb::Port& port = *program.ports()->Get(i);
    if (port.output() == output && flatbuffers::GetStringView(port.name()) == name) return i;
  }
  return kNone;
}

const fb::Program* find_program(const fb::Variant& variant, const char* name) {
  for (const fb::Program* program : *variant.programs()) {
    if (flatbuffers::GetStringView(program->name()) == name) return program;
  }
  return nullptr;
}

uint32_t turn_count(const fb::Program& program) {
  uint32_t count = program.steps()->size();
  for (uint32_t i = 0; i < size_of(program.loops()); ++i) {
    const fb::Loop& loop = *program.loops()->Get(i);
    count += (loop.end_step() - loop.first_step()) * (loop.passes() - 1);
  }
  return count;
}

uint32_t step_of_turn(const fb::Program& program, uint32_t turn) {
  for (uint32_t i = 0; i < size_of(program.loops()); ++i) {
    const fb::Loop& loop = *program.loops()->Get(i);
    if (turn < loop.end_step()) break;
    const uint32_t length = loop.end_step() - loop.first_step();
    turn -= std::min((turn - loop.first_step()) / length, loop.passes() - 1) * length;
  }
  return turn;
}

bool takes_pictures(const fb::Program& program) {
  const uint32_t port = find_port(program, "picture", false);
  return port != kNone && is_picture(*program.ports()->Get(port));
}

bool takes_ribs(const fb::Program& program) {
  const fb::Extent& bytes = *program.ports()->Get(find_port(program, "samples", false))->bytes();
  return bytes.per() == fb::Per::Granule && bytes.divisor() == 1 &&
         bytes.count() == sizeof(fb::Sample) + program.cell_width() * sizeof(fb::Rib);
}

uint64_t sample_offset(const fb::Program& program, const BatchSize& earlier) {
  return evaluate(*program.ports()->Get(find_port(program, "samples", false))->bytes(), earlier);
}

bool loads_at_start(const fb::Program& program) {
  if (program.loading() != fb::Loading::Unstated) return program.loading() == fb::Loading::AtStart;
  return flatbuffers::GetStringView(program.name()) != "cls";
}

const char* kernel_name(const fb::Variant& variant, const fb::Step& step) {
  if (variant.backend() == fb::Backend::Cpu) return "cpu";
  return variant.pipelines()->Get(step.pipeline())->name()->c_str();
}

bool has_variant_for(const fb::Plan& plan, fb::Backend backend) {
  for (const fb::Variant* variant : *plan.variants()) {
    if (variant->backend() == backend) return true;
  }
  return false;
}

uint32_t steps_per_granule(const fb::Program& rec) {
  const fb::Extent& bytes = *rec.ports()->Get(find_port(rec, "classes", true))->bytes();
  return bytes.count() / bytes.divisor() / element_bytes(fb::Element::U32);
}

uint32_t allowed_words(const fb::Plan& plan, const fb::Program& program) {
  if (plan.ocr() == nullptr) return 1;
  const Dictionary* dictionary = plan.ocr()->characters();
  for (uint32_t i = 0; i < size_of(plan.ocr()->recognisers()); ++i) {
    const fb::Recogniser& recogniser = *plan.ocr()->recognisers()->Get(i);
    if (flatbuffers::GetStringView(program.name()) == recogniser.program()->c_str())
      dictionary = recogniser.characters();
  }
  return ceil_div(dictionary->size(), 32U);
}

uint32_t element_bytes(fb::Element element) {
  if (element == fb::Element::U8) return 1;
  return element == fb::Element::F16 ? 2 : 4;
}

uint32_t plane_count(fb::PixelFormat format) {
  return format == fb::PixelFormat::I420 ? 3 : format >= fb::PixelFormat::Nv12 ? 2 : 1;
}

PlaneShape plane_shape(fb::PixelFormat format, uint32_t plane, uint32_t width, uint32_t height) {
  constexpr uint8_t kFirstPlaneBytes[] = {1, 3, 3, 4, 4, 1, 1, 1};  // in the order of PixelFormat
  const uint32_t chroma_bytes = format == fb::PixelFormat::I420 ? 1 : 2;
  return {ceil_div(width, subsampling(plane)), ceil_div(height, subsampling(plane)),
          plane == 0 ? kFirstPlaneBytes[static_cast<size_t>(format)] : chroma_bytes};
}

uint64_t picture_bytes(fb::PixelFormat format, uint32_t width, uint32_t height) {
  uint64_t bytes = 0;
  for (uint32_t plane = 0; plane < plane_count(format); ++plane) {
    const PlaneShape shape = plane_shape(format, plane, width, height);
    bytes += uint64_t{shape.row_bytes()} * shape.height;
  }
  return bytes;
}

}  // namespace ocrc::runtime
