// What `read` and `serve` both need to read text.
#pragma once

#include <memory>
#include <string>

#include "sdk/engine/session.h"
#include "sdk/models/language_choice.h"

namespace ocrc::sdk {

// `model` is used when the options name no plan.
std::unique_ptr<Session> open_reader(SessionOptions options, const ModelChoice& model,
                                     bool verbose);

// Text that changes when the plan does; or, without one, the model.
std::string reader_fingerprint(const std::filesystem::path& plan, const ModelChoice& model);

// `cpu_threads` is as in SessionOptions.
unsigned reading_threads(size_t devices, uint32_t cpu_threads);

}  // namespace ocrc::sdk
