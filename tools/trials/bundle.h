// The folder in which one round of tuning travels to a device, and its times come back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ocrc::tools {

using Tiles = std::map<std::string, std::string>;  // by tuning key

struct Round {
  std::string id;
  int number = 0;
  std::string untuned_sha256;
  std::vector<std::string> shapes;  // of a single network's inputs
  bool host_clock = false;
  // By program: the bytes in a cell of the tensor that its self-test reads from the arena.
  std::map<std::string, int64_t> feature_bytes;
  std::vector<Tiles> trials;  // each is a plan with these tiles, and the usual ones elsewhere
};

// The two plans are timed by turns, so that a GPU that heats up slows both. One entry a pass.
struct Timing {
  std::vector<double> untuned_us;
  std::vector<double> trial_us;
};

struct TrialResult {
  std::string failure;  // empty when the trial ran, and agreed with the untuned plan
  std::string suspect;  // the tuning key of a kernel that the failure names
  double difference = 0;
  Timing whole;
  std::map<std::string, Timing> kernels;  // by tuning key
};

struct Times {
  std::string round_id;
  std::string device;
  std::string driver;
  std::vector<TrialResult> trials;  // so far
};

class Bundle {
 public:
  explicit Bundle(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path untuned_plan() const { return folder_ / "untuned.ocrplan"; }
  std::filesystem::path trial_plan(size_t index) const;
  std::filesystem::path round_file() const { return folder_ / "round.json"; }
  std::filesystem::path times_file() const { return folder_ / "times.json"; }

  // Nothing when the file is absent.
  std::optional<Round> round() const;
  std::optional<Times> times() const;
  void write(const Round& round) const;
  void write(const Times& times) const;

  // Removes a bundle's own files, and the folder if it holds no others.
  void remove() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace ocrc::tools
