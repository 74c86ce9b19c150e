// What a benchmark can time. The engine must outlive its workloads.
#pragma once

#include <functional>
#include <ocrc.hpp>
#include <string>
#include <vector>

namespace ocrc::tools {

struct Workload {
  std::string name;
  std::string description;
  size_t input_count = 1;
  // From host memory to host memory. Any number of threads may call it at once.
  std::function<ocrc_statistics(size_t input)> call;
  std::vector<std::string> programs;  // those that a call may run
  uint32_t items = 0;                 // in the batch of one call, where that is known beforehand
};

// From decoded pixels to text. The pixels must outlive the workload, unless they are first copied
// into frames.
Workload page_workload(const Engine& engine, std::vector<ocrc_image> pages, bool in_frames);

// The fixed sizes at which runtimes are compared: DET on 1024x768, REC on 48 lines of 48x320.
Workload det_workload(const Engine& engine);
Workload rec_workload(const Engine& engine);

// A plain network on random values. An input with open sizes needs a shape, as "x=1,3,224,224".
Workload network_workload(const Engine& engine, const std::vector<std::string>& shapes);

}  // namespace ocrc::tools
