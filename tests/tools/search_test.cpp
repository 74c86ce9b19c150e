#include "tools/tuning/search.h"

#include <catch2/catch_test_macros.hpp>
#include <format>
#include <functional>

namespace ocrc::tools {
namespace {

std::string tile(int run, int threads) { return std::format("run{} threads{}", run, threads); }

std::map<std::string, TileChoices> kernels(int count) {
  TileChoices choices{tile(1, 1)};
  for (int run = 1; run <= 16; run *= 2) {
    for (int threads = 2; threads <= 256; threads *= 2)
      choices.others.push_back(tile(run, threads));
  }
  std::map<std::string, TileChoices> all;
  for (int i = 0; i < count; ++i) all[std::format("kernel {}", i)] = choices;
  return all;
}

// A tile's time is its fraction of the usual tile's, give or take `noise`.
struct PretendGpu {
  std::function<double(const std::string& tile)> time = [](const std::string&) { return 1; };
  double noise = 0;
  Tiles wrong;
  bool names_the_culprit = false;
  std::minstd_rand random;
  size_t trials_run = 0;

  TrialResult run(const Tiles& trial) {
    ++trials_run;
    TrialResult result;
    std::uniform_real_distribution<double> jitter(1 - noise, 1 + noise);
    for (const auto& [key, name] : trial) {
      if (wrong.contains(key) && wrong[key] == name) {
        return {.failure = "wrong", .suspect = names_the_culprit ? key : ""};
      }
      for (int pass = 0; pass < 7; ++pass) {
        result.kernels[key].untuned_us.push_back(100 * jitter(random));
        result.kernels[key].trial_us.push_back(100 * time(name) * jitter(random));
      }
    }
    return result;
  }

  bool run_round(Search& search, const SearchLimits& limits) {
    const std::vector<Tiles> trials = search.next_trials(limits);
    std::vector<TrialResult> results;
    for (const Tiles& trial : trials) results.push_back(run(trial));
    if (!trials.empty()) search.record(trials, results);
    return !trials.empty();
  }

  void finish(Search& search, const SearchLimits& limits = {}) {
    while (run_round(search, limits)) REQUIRE(search.history().rounds < 40);
  }
};

double fastest_at_8_by_64(const std::string& name) {
  return 0.5 + 0.1 * tile_distance(name, tile(8, 64));
}

}  // namespace

TEST_CASE("tiles are compared word by word, whatever words they have") {
  CHECK(tile_distance("run2 threads64", "threads64 run2") == 0);
  CHECK(tile_distance("run2 k4", "run2 k8") < tile_distance("run2 k4", "run8 k8"));
  CHECK(tile_distance("run2", "run2 texels1") > 0);
}

TEST_CASE("the search finds the fastest tile without trying all, and tries the winners together") {
  PretendGpu gpu{.time = fastest_at_8_by_64};
  Search search(kernels(5), {});
  gpu.finish(search, {.candidates = 24, .trials = 4});
  CHECK(search.history().last_table == search.winners());
  for (const auto& [key, kernel] : search.history().kernels) {
    CHECK(kernel.ratios.size() == 24);
    CHECK(search.winners().at(key) == tile(8, 64));
  }
}

TEST_CASE("noise seldom displaces the usual tile") {
  PretendGpu gpu{.noise = 0.1};
  Search search(kernels(20), {});
  gpu.finish(search);
  CHECK(search.winners().size() <= 1);  // of 800 tiles, half of which are faster in any one pass
}

TEST_CASE("a wrong tile is singled out, and costs no other tile its place") {
  const auto trials_needed = [](bool named) {
    PretendGpu gpu{.time = fastest_at_8_by_64,
                   .wrong = {{"kernel 3", tile(8, 64)}, {"kernel 7", tile(1, 2)}},
                   .names_the_culprit = named};
    Search search(kernels(9), {});
    gpu.finish(search);
    for (const auto& [key, kernel] : search.history().kernels) {
      CHECK(kernel.rejected.size() == gpu.wrong.count(key));
      CHECK(kernel.rejected.size() + kernel.ratios.size() == 40);
      CHECK((search.winners().at(key) == tile(8, 64)) == (key != "kernel 3"));
    }
    return gpu.trials_run;
  };
  CHECK(trials_needed(true) < trials_needed(false));
}

TEST_CASE("a search forgets its times when the usual tile has changed") {
  PretendGpu gpu{.time = fastest_at_8_by_64};
  Search search(kernels(2), {});
  gpu.finish(search);
  CHECK(Search(kernels(2), search.history()).next_trials({}).empty());

  auto changed = kernels(2);
  changed["kernel 1"].usual = tile(1, 0);
  CHECK(Search(changed, search.history()).winners() == Tiles{{"kernel 0", tile(8, 64)}});
}

}  // namespace ocrc::tools
