// The C interface: checks arguments, then hands over.
#include "ocrc.h"

#include <algorithm>
#include <cstring>

#include "runtime/api/engine.h"
#include "runtime/api/json.h"
#include "runtime/api/memory_bound.h"

using namespace ocrc::runtime;

namespace {

Status require(const void* pointer, const char* name) {
  if (pointer != nullptr) return OCRC_OK;
  return fail(OCRC_INVALID_ARGUMENT, "%s is NULL. See ocrc.h for what to pass.", name);
}

// Clears the handle that a call returns, so that it is null after any failure.
template <typename T>
Status clear_handle(T** handle, const char* name) {
  OCRC_TRY(require(handle, name));
  *handle = nullptr;
  return OCRC_OK;
}

template <typename T>
Status require_sized(const T* given, const char* name) {
  OCRC_TRY(require(given, name));
  if (given->struct_size > sizeof(given->struct_size)) return OCRC_OK;
  return fail(OCRC_INVALID_ARGUMENT, "the struct_size of %s is not set. Set it to its sizeof.",
              name);
}

// A caller's struct may be older, and so shorter, than ours, or newer and longer. Arrays of such
// structs are spaced by the caller's size.
template <typename T>
Status copy_in(const T* given, const char* name, T& ours, size_t index = 0) {
  OCRC_TRY(require_sized(given, name));
  ours = {};
  std::memcpy(&ours, reinterpret_cast<const char*>(given) + index * given->struct_size,
              std::min<size_t>(given->struct_size, sizeof(T)));
  return OCRC_OK;
}

template <typename T>
Status copy_options(const T* given, T& ours) {
  ours = {};
  return given != nullptr ? copy_in(given, "options", ours) : OCRC_OK;
}

template <typename T>
Status copy_out(T ours, const char* name, T* given) {
  OCRC_TRY(require_sized(given, name));
  ours.struct_size = given->struct_size;
  std::memcpy(given, &ours, std::min<size_t>(given->struct_size, sizeof(T)));
  return OCRC_OK;
}

Status picture_at(const ocrc_image* images, size_t index, Picture& picture) {
  ocrc_image image;
  OCRC_TRY(copy_in(images, "the picture", image, index));
  return to_picture(image, picture);
}

Status copy_crops(const ocrc_image* given, uint32_t count, Vector<Picture>& crops) {
  OCRC_TRY(crops.resize(count));
  for (uint32_t i = 0; i < count; ++i) {
    const Status status = picture_at(given, i, crops[i]);
    if (status != OCRC_OK) return fail(status, "crop %u: %s", i, last_error());
  }
  return OCRC_OK;
}

Status copy_tensors(const ocrc_tensor* given, uint32_t count, Vector<ocrc_tensor>& tensors) {
  OCRC_TRY(tensors.resize(count));
  for (uint32_t i = 0; i < count; ++i) OCRC_TRY(copy_in(given, "inputs", tensors[i], i));
  return OCRC_OK;
}

Status require_aligned(const void* plan) {
  OCRC_TRY(require(plan, "plan"));
  if (reinterpret_cast<uintptr_t>(plan) % sizeof(uint64_t) == 0) return OCRC_OK;
  return fail(OCRC_INVALID_ARGUMENT, "the plan in memory is misaligned. Align it to 8 bytes.");
}

Status require_ocr(const ocrc_engine* engine) {
  OCRC_TRY(require(engine, "engine"));
  if (engine->plan().ocr() != nullptr) return OCRC_OK;
  return fail(OCRC_INVALID_ARGUMENT,
              "this plan is a plain network and cannot read text. Use `ocrc run`, or compile an "
              "OCR plan from a model name or from `--det` and `--rec`.");
}

Status require_network(const ocrc_engine* engine) {
  OCRC_TRY(require(engine, "engine"));
  if (engine->plan().ocr() == nullptr) return OCRC_OK;
  return fail(OCRC_INVALID_ARGUMENT,
              "this plan reads text and is not a plain network. Use `ocrc read`, or compile one "
              "ONNX file by itself.");
}

const ocrc::fb::Program& network_of(const ocrc_engine& engine) {
  return *engine.variant().program(kNetworkProgram)->spec;
}

Status read_settings(const ocrc_engine* engine, const ocrc_read_options* given,
                     ReadSettings& settings) {
  OCRC_TRY(require_ocr(engine));
  ocrc_read_options options;
  OCRC_TRY(copy_options(given, options));
  return resolve_settings(*engine->plan().ocr(), options, settings);
}

Status open_engine(const char* path, Span<const uint8_t> bytes, const ocrc_engine_options* given,
                   ocrc_engine** engine) {
  ocrc_engine_options options;
  OCRC_TRY(copy_options(given, options));
  if ((options.allocator.allocate == nullptr) != (options.allocator.release == nullptr)) {
    return fail(OCRC_INVALID_ARGUMENT, "the allocator has one function. Set both, or neither.");
  }
  const AllocatorScope scope(options.allocator);
  Unique<ocrc_engine> made;
  OCRC_TRY(make(made));
  OCRC_TRY(made->open(path, bytes, options));
  *engine = made.release();
  return OCRC_OK;
}

// Hands over a result that was made with this status, or else gives it back.
Status deliver(Status status, ocrc_result* made, ocrc_result** result) {
  if (status == OCRC_OK) {
    *result = made;
  } else {
    ResultPool::give_back(made);
  }
  return status;
}

Status take_result(ocrc_engine& engine, ocrc_result*& made) {
  const AllocatorScope scope(engine.allocator());
  return engine.results().take(made);
}

// Runs work(call, reader, result) on the engine, and returns the result if that succeeds.
template <typename Work>
Status produce(ocrc_engine& engine, ocrc_result** result, Work work) {
  ocrc_result* made = nullptr;
  OCRC_TRY(take_result(engine, made));
  const Status status = engine.run(made->statistics, [&](const Call& call, Reader& reader) {
    return work(call, reader, *made);
  });
  return deliver(status, made, result);
}

// The checked arguments of a page, and an empty result for it.
struct PageCall {
  Status prepare(ocrc_engine* engine, const ocrc_image* page, const ocrc_read_options* options) {
    OCRC_TRY(read_settings(engine, options, settings));
    OCRC_TRY(picture_at(page, 0, picture));
    return take_result(*engine, made);
  }

  ReadSettings settings{};
  Picture picture;
  ocrc_result* made = nullptr;
};

JobQueue& queue_of(const ocrc_job& job) { return job.result->pool->jobs(); }

Status port_info(const ocrc_engine* engine, bool output, uint32_t index, ocrc_port_info* info) {
  OCRC_TRY(require_network(engine));
  ocrc_port_info ours{};
  OCRC_TRY(describe_port(network_of(*engine), output, index, ours));
  return copy_out(ours, "info", info);
}

template <typename T>
const T* element_or_null(const Span<T>& elements, uint32_t index) {
  return index < elements.size() ? &elements[index] : nullptr;
}

template <typename T>
void destroy(T* object) {
  if (object != nullptr) Destroy()(object);
}

}  // namespace

const char* ocrc_version() { return OCRC_VERSION; }

const char* ocrc_error_message() { return last_error(); }

ocrc_status ocrc_devices_list(ocrc_devices** devices) {
  OCRC_TRY(clear_handle(devices, "devices"));
  Unique<ocrc_devices> made;
  OCRC_TRY(make(made));
  OCRC_TRY(made->create());
  *devices = made.release();
  return OCRC_OK;
}

uint32_t ocrc_devices_count(const ocrc_devices* devices) {
  return devices != nullptr ? devices->count() : 0;
}

const ocrc_device_info* ocrc_devices_get(const ocrc_devices* devices, uint32_t index) {
  return devices != nullptr ? devices->get(index) : nullptr;
}

uint32_t ocrc_devices_default(const ocrc_devices* devices) {
  return devices != nullptr ? devices->default_index() : 0;
}

void ocrc_devices_destroy(ocrc_devices* devices) { destroy(devices); }

ocrc_status ocrc_engine_from_file(const char* path, const ocrc_engine_options* options,
                                  ocrc_engine** engine) {
  OCRC_TRY(clear_handle(engine, "engine"));
  OCRC_TRY(require(path, "path"));
  return open_engine(path, {}, options, engine);
}

ocrc_status ocrc_engine_from_memory(const void* plan, size_t size,
                                    const ocrc_engine_options* options, ocrc_engine** engine) {
  OCRC_TRY(clear_handle(engine, "engine"));
  OCRC_TRY(require_aligned(plan));
  return open_engine(nullptr, {static_cast<const uint8_t*>(plan), size}, options, engine);
}

void ocrc_engine_destroy(ocrc_engine* engine) { destroy(engine); }

ocrc_status ocrc_engine_get_info(const ocrc_engine* engine, ocrc_engine_info* info) {
  OCRC_TRY(require(engine, "engine"));
  return copy_out(engine->info(), "info", info);
}

ocrc_status ocrc_engine_get_variant(const ocrc_engine* engine, uint32_t index,
                                    ocrc_variant_info* info) {
  OCRC_TRY(require(engine, "engine"));
  ocrc_variant_info ours{};
  OCRC_TRY(engine->loader().explain(index, ours));
  return copy_out(ours, "info", info);
}

ocrc_status ocrc_plan_memory_bound(const void* plan, size_t size, ocrc_memory_bound* bound) {
  OCRC_TRY(require_aligned(plan));
  ocrc_memory_bound ours;
  OCRC_TRY(copy_in(bound, "bound", ours));
  VerifiedPlan verified;
  OCRC_TRY(verify_plan({static_cast<const uint8_t*>(plan), size}, "the plan in memory", verified));
  OCRC_TRY(bound_memory(*verified.root, ours));
  return copy_out(ours, "bound", bound);
}

ocrc_status ocrc_read(ocrc_engine* engine, const ocrc_image* page, const ocrc_read_options* options,
                      ocrc_result** result) {
  OCRC_TRY(clear_handle(result, "result"));
  PageCall call;
  OCRC_TRY(call.prepare(engine, page, options));
  return deliver(engine->read(call.picture, call.settings, *call.made), call.made, result);
}

ocrc_status ocrc_recognize(ocrc_engine* engine, const ocrc_image* crops, uint32_t count,
                           const ocrc_read_options* options, ocrc_result** result) {
  OCRC_TRY(clear_handle(result, "result"));
  ReadSettings settings{};
  OCRC_TRY(read_settings(engine, options, settings));
  return produce(*engine, result, [&](const Call& call, Reader& reader, ocrc_result& made) {
    OCRC_TRY(copy_crops(crops, count, made.crops));
    for (const Picture& crop : made.crops) {
      made.width = std::max(made.width, crop.width);
      made.height = std::max(made.height, crop.height);
    }
    return reader.read_crops(call, made.crops.view(), settings, made.text);
  });
}

uint32_t ocrc_result_line_count(const ocrc_result* result) {
  return result != nullptr ? static_cast<uint32_t>(result->text.lines().size()) : 0;
}

const ocrc_line* ocrc_result_line(const ocrc_result* result, uint32_t index) {
  return result != nullptr ? element_or_null(result->text.lines(), index) : nullptr;
}

const ocrc_span* ocrc_result_word(const ocrc_result* result, uint32_t line, uint32_t index) {
  return result != nullptr ? element_or_null(result->text.words(line), index) : nullptr;
}

const ocrc_span* ocrc_result_character(const ocrc_result* result, uint32_t line, uint32_t index) {
  return result != nullptr ? element_or_null(result->text.characters(line), index) : nullptr;
}

const ocrc_mark* ocrc_result_mark(const ocrc_result* result, uint32_t index) {
  return result != nullptr ? element_or_null(result->text.marks.view(), index) : nullptr;
}

const ocrc_unread* ocrc_result_unread(const ocrc_result* result, uint32_t index) {
  return result != nullptr ? element_or_null(result->text.unread.view(), index) : nullptr;
}

uint32_t ocrc_result_turn(const ocrc_result* result) {
  return result != nullptr ? result->text.turn_degrees : 0;
}

const ocrc_statistics* ocrc_result_statistics(const ocrc_result* result) {
  return result != nullptr ? &result->statistics : nullptr;
}

void ocrc_result_destroy(ocrc_result* result) {
  if (result != nullptr) ResultPool::give_back(result);
}

ocrc_status ocrc_result_json(ocrc_result* result, const ocrc_json_options* options,
                             const char** json, size_t* size) {
  if (size != nullptr) *size = 0;
  OCRC_TRY(clear_handle(json, "json"));
  OCRC_TRY(require(result, "result"));
  ocrc_json_options ours;
  OCRC_TRY(copy_options(options, ours));
  const AllocatorScope scope(result->pool->allocator());
  OCRC_TRY(write_json(ours, *result));
  *json = result->json.data();
  if (size != nullptr) *size = result->json.size() - 1;
  return OCRC_OK;
}

ocrc_status ocrc_frame_create(ocrc_engine* engine, size_t size, uint8_t** bytes) {
  OCRC_TRY(clear_handle(bytes, "bytes"));
  OCRC_TRY(require_ocr(engine));
  const AllocatorScope scope(engine->allocator());
  return engine->create_frame(size, *bytes);
}

void ocrc_frame_destroy(ocrc_engine* engine, uint8_t* bytes) {
  if (engine != nullptr) engine->destroy_frame(bytes);
}

ocrc_status ocrc_submit(ocrc_engine* engine, const ocrc_image* page,
                        const ocrc_read_options* options, ocrc_job** job) {
  OCRC_TRY(clear_handle(job, "job"));
  PageCall call;
  OCRC_TRY(call.prepare(engine, page, options));
  const AllocatorScope scope(engine->allocator());
  ocrc_job& made = call.made->job;
  OCRC_TRY(
      deliver(queue_of(made).submit(made, call.picture, call.settings), call.made, &call.made));
  *job = &made;
  return OCRC_OK;
}

uint32_t ocrc_job_done(const ocrc_job* job) {
  return job == nullptr || job->state == ocrc_job::State::kDone ? 1 : 0;
}

ocrc_status ocrc_collect(ocrc_job* job, ocrc_result** result) {
  if (result == nullptr) ocrc_cancel(job);
  OCRC_TRY(clear_handle(result, "result"));
  OCRC_TRY(require(job, "job"));
  return deliver(queue_of(*job).collect(*job), job->result, result);
}

void ocrc_cancel(ocrc_job* job) {
  if (job == nullptr) return;
  queue_of(*job).cancel(*job);
  ResultPool::give_back(job->result);
}

ocrc_status ocrc_input_info(const ocrc_engine* engine, uint32_t index, ocrc_port_info* info) {
  return port_info(engine, false, index, info);
}

ocrc_status ocrc_output_info(const ocrc_engine* engine, uint32_t index, ocrc_port_info* info) {
  return port_info(engine, true, index, info);
}

ocrc_status ocrc_output_shape(const ocrc_engine* engine, const ocrc_tensor* inputs,
                              uint32_t input_count, uint32_t index, ocrc_tensor* output) {
  OCRC_TRY(require_network(engine));
  const AllocatorScope scope(engine->allocator());
  Vector<ocrc_tensor> tensors;
  OCRC_TRY(copy_tensors(inputs, input_count, tensors));
  ocrc_tensor ours{};
  OCRC_TRY(output_shape(network_of(*engine), tensors.view(), index, ours));
  return copy_out(ours, "output", output);
}

ocrc_status ocrc_run(ocrc_engine* engine, const ocrc_tensor* inputs, uint32_t input_count,
                     ocrc_result** result) {
  OCRC_TRY(clear_handle(result, "result"));
  OCRC_TRY(require_network(engine));
  return produce(*engine, result, [&](const Call& call, Reader& /*reader*/, ocrc_result& made) {
    OCRC_TRY(copy_tensors(inputs, input_count, made.inputs));
    return run_network(call.context, *call.variant.program(kNetworkProgram), made.inputs.view(),
                       call.halvings, made.outputs);
  });
}

const ocrc_tensor* ocrc_result_output(const ocrc_result* result, uint32_t index) {
  return result != nullptr ? element_or_null(result->outputs.tensors, index) : nullptr;
}

ocrc_status ocrc_detect_map(ocrc_engine* engine, const ocrc_image* picture, uint8_t* map,
                            size_t map_size) {
  OCRC_TRY(require_ocr(engine));
  OCRC_TRY(require(map, "map"));
  Picture checked;
  OCRC_TRY(picture_at(picture, 0, checked));
  if (const size_t needed = size_t{checked.width} * checked.height; map_size < needed) {
    return fail(OCRC_INVALID_ARGUMENT, "the map takes %zu bytes, but map_size is %zu.", needed,
                map_size);
  }
  ocrc_statistics statistics{};
  return engine->run(statistics, [&](const Call& call, Reader& reader) {
    return reader.detect_map(call, checked, map);
  });
}

ocrc_status ocrc_profile(ocrc_engine* engine, const char* program, uint32_t repeats,
                         ocrc_result** result) {
  OCRC_TRY(clear_handle(result, "result"));
  OCRC_TRY(require(engine, "engine"));
  OCRC_TRY(require(program, "program"));
  if (engine->variant().program(program) == nullptr) {
    return fail(OCRC_INVALID_ARGUMENT, "the plan has no program \"%s\". `ocrc inspect` lists them.",
                program);
  }
  if (repeats == 0) return fail(OCRC_INVALID_ARGUMENT, "repeats is 0. Ask for at least one.");
  return produce(*engine, result, [&](const Call& call, Reader& /*reader*/, ocrc_result& made) {
    return profile_program(call.context, *call.variant.program(program), repeats, made.profile);
  });
}

const ocrc_program_profile* ocrc_result_profile(const ocrc_result* result) {
  return result != nullptr && !result->profile.steps.empty() ? &result->profile.program : nullptr;
}

const ocrc_step_profile* ocrc_result_step(const ocrc_result* result, uint32_t index) {
  return result != nullptr ? element_or_null(result->profile.steps, index) : nullptr;
}
