#include "tools/tuning/search.h"

#include <algorithm>
#include <cmath>

#include "sdk/support/json.h"
#include "sdk/support/text.h"
#include "tools/benchmark/measure.h"

namespace ocrc::tools {
namespace {

constexpr double kClearWin = 0.98;
constexpr size_t kTrialsToWin = 2;
constexpr size_t kClosingChallengers = 3;

// All passes but the worst of seven are at or under it.
double cautious_ratio(const Timing& timing) {
  constexpr double kShortestUs = 1e-3;
  std::vector<double> ratios;
  for (size_t pass = 0; pass < timing.trial_us.size(); ++pass) {
    ratios.push_back(std::max(timing.trial_us[pass], kShortestUs) /
                     std::max(timing.untuned_us[pass], kShortestUs));
  }
  return sdk::rounded(percentile(ratios, 0.85), 3);
}

// The fastest first, each by its worst trial, with the usual tile at 1.
std::vector<std::pair<double, std::string>> ranking(const KernelHistory& kernel) {
  std::vector<std::pair<double, std::string>> tiles{{1.0, kernel.usual}};
  for (const auto& [tile, ratios] : kernel.ratios) {
    if (!ratios.empty()) tiles.emplace_back(std::ranges::max(ratios), tile);
  }
  std::ranges::sort(tiles);
  return tiles;
}

std::map<std::string, double> sizes_of(const std::string& tile) {
  std::map<std::string, double> sizes;
  for (const std::string& part : sdk::split(tile, ' ')) {
    const size_t digits = part.find_last_not_of("0123456789") + 1;
    sizes[part.substr(0, digits)] = std::log2(std::atof(part.c_str() + digits) + 0.5);
  }
  return sizes;
}

}  // namespace

double tile_distance(const std::string& first, const std::string& second) {
  std::map<std::string, double> gaps = sizes_of(first);
  for (const auto& [word, size] : sizes_of(second)) gaps[word] -= size;
  double distance = 0;
  for (const auto& [word, gap] : gaps) distance += std::abs(gap);
  return distance;
}

Search::Search(std::map<std::string, TileChoices> choices, SearchHistory history)
    : choices_(std::move(choices)), history_(std::move(history)) {
  for (const auto& [key, own] : choices_) {
    KernelHistory& kernel = history_.kernels[key];
    // Ratios to another usual tile say nothing now.
    if (kernel.usual != own.usual) kernel.ratios.clear();
    kernel.usual = own.usual;
    std::erase_if(kernel.ratios, [&](const auto& entry) { return !exists(key, entry.first); });
  }
  for (Tiles& group : history_.suspects) {
    std::erase_if(group, [&](const auto& entry) { return !exists(entry.first, entry.second); });
  }
  std::erase(history_.suspects, Tiles{});
}

bool Search::exists(const std::string& key, const std::string& tile) const {
  return choices_.contains(key) && std::ranges::count(choices_.at(key).others, tile) > 0;
}

std::optional<std::string> Search::winner(const std::string& key) const {
  const KernelHistory& kernel = history_.kernels.at(key);
  for (const auto& [ratio, tile] : ranking(kernel)) {
    if (ratio >= kClearWin) break;
    if (kernel.ratios.at(tile).size() >= kTrialsToWin) return tile;
  }
  return std::nullopt;
}

Tiles Search::winners() const {
  Tiles tiles;
  for (const auto& [key, own] : choices_) {
    if (const auto tile = winner(key)) tiles[key] = *tile;
  }
  return tiles;
}

// The fastest of many is partly the luckiest, so one trial is not enough.
std::optional<std::string> Search::challenger(const std::string& key, const Taken& taken) const {
  const KernelHistory& kernel = history_.kernels.at(key);
  const auto holder = winner(key);
  const double to_beat = kClearWin * (holder ? std::ranges::max(kernel.ratios.at(*holder)) : 1);
  for (const auto& [ratio, tile] : ranking(kernel)) {
    if (ratio >= to_beat) break;
    if (!taken.at(key).contains(tile)) return tile;
  }
  return std::nullopt;
}

// At first from all over the list, and later more and more from near the fastest so far.
std::optional<std::string> Search::newcomer(const std::string& key, const Taken& taken,
                                            size_t limit, std::minstd_rand& random) const {
  const KernelHistory& kernel = history_.kernels.at(key);
  const std::vector<std::string>& others = choices_.at(key).others;
  std::vector<std::string> untried;
  std::ranges::copy_if(others, std::back_inserter(untried), [&](const std::string& tile) {
    return !kernel.ratios.contains(tile) && !kernel.rejected.contains(tile) &&
           !taken.at(key).contains(tile);
  });
  if (untried.empty() || others.size() - untried.size() >= limit) return std::nullopt;

  std::uniform_real_distribution<double> chance(0, 1);
  const double roaming = std::max(std::exp2(-static_cast<double>(kernel.ratios.size()) / 8), 0.125);
  if (chance(random) < roaming) {
    const double place = std::pow(untried.size() + 1, chance(random));
    return untried[std::min(static_cast<size_t>(place), untried.size()) - 1];
  }
  const auto leaders = ranking(kernel);
  const size_t rank = std::discrete_distribution<size_t>({4, 2, 1})(random);
  const std::string& parent = leaders[std::min(rank, leaders.size() - 1)].second;
  std::vector<double> distances;
  for (const std::string& tile : untried) {
    distances.push_back(tile_distance(parent, tile) + 1.5 * chance(random));
  }
  return untried[std::ranges::min_element(distances) - distances.begin()];
}

std::vector<Tiles> Search::next_trials(const SearchLimits& limits) const {
  Taken taken;
  for (const auto& [key, own] : choices_) taken[key] = {};
  for (const Tiles& group : history_.suspects) {
    for (const auto& [key, tile] : group) taken[key].insert(tile);
  }
  std::vector<Tiles> trials = history_.suspects;
  trials.resize(std::min(trials.size(), limits.trials));
  const auto add_trials = [&](size_t count, const auto& pick) {
    for (size_t i = 0; i < count; ++i) {
      Tiles trial;
      for (const auto& [key, own] : choices_) {
        if (const auto tile = pick(key)) taken[key].insert(trial[key] = *tile);
      }
      if (!trial.empty()) trials.push_back(std::move(trial));
    }
  };
  std::seed_seq seed{history_.rounds};
  std::minstd_rand random(seed);
  add_trials(limits.trials - trials.size(), [&](const std::string& key) {
    return newcomer(key, taken, limits.candidates, random);
  });
  add_trials(trials.empty() ? kClosingChallengers : 1,
             [&](const std::string& key) { return challenger(key, taken); });
  if (const Tiles table = winners(); !table.empty() && table != history_.last_table) {
    trials.push_back(table);
  }
  return trials;
}

void Search::record(const std::vector<Tiles>& trials, const std::vector<TrialResult>& results) {
  const Tiles table = winners();
  ++history_.rounds;
  for (size_t i = 0; i < trials.size(); ++i) {
    std::erase(history_.suspects, trials[i]);
    if (trials[i] == table) history_.last_table = table;
    if (!results[i].failure.empty()) {
      blame(trials[i], results[i]);
      continue;
    }
    for (const auto& [key, tile] : trials[i]) {
      std::vector<double>& ratios = history_.kernels[key].ratios[tile];
      if (ratios.size() < kTrialsToWin)
        ratios.push_back(cautious_ratio(results[i].kernels.at(key)));
    }
  }
}

void Search::blame(const Tiles& trial, const TrialResult& result) {
  Tiles first;
  Tiles rest = trial;
  if (trial.size() == 1 || trial.contains(result.suspect)) {
    const auto guilty = rest.extract(trial.size() == 1 ? trial.begin()->first : result.suspect);
    KernelHistory& kernel = history_.kernels[guilty.key()];
    kernel.rejected[guilty.mapped()] = result.failure;
    kernel.ratios.erase(guilty.mapped());
  } else {
    while (first.size() < trial.size() / 2) first.insert(rest.extract(rest.begin()));
  }
  for (const Tiles& part : {first, rest}) {
    if (!part.empty()) history_.suspects.push_back(part);
  }
}

}  // namespace ocrc::tools
