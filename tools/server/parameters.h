// The table of options, as the parameters of requests.
#pragma once

#include "sdk/options/read_choices.h"
#include "tools/server/service.h"

namespace ocrc::tools {

// Refuses parameters that are unknown or make no sense.
sdk::ReadChoices choices_from(Task task, const std::vector<Parameter>& parameters);

// OpenAPI's object for each parameter of the task, as a row of JSON.
std::vector<std::string> describe_parameters(Task task);

}  // namespace ocrc::tools
