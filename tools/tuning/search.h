// Decides which tiles to try next, and which have won. It compiles and times nothing itself.
//
// Kernels are timed one by one, so a single trial tries a new tile for every kernel. A tile wins
// by beating the usual one in two separate trials. A trial that fails is split until the tile at
// fault stands alone.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "tools/trials/bundle.h"

namespace ocrc::tools {

struct TileChoices {
  std::string usual;
  std::vector<std::string> others;  // the most promising first
};

struct KernelHistory {
  std::string usual;
  // For each trial of a tile: the fraction of the usual tile's time that nearly all passes kept to.
  std::map<std::string, std::vector<double>> ratios;
  std::map<std::string, std::string> rejected;  // with the reason
};

// All that a search needs in order to go on later.
struct SearchHistory {
  int rounds = 0;
  std::map<std::string, KernelHistory> kernels;  // by tuning key; other models' too
  std::vector<Tiles> suspects;                   // parts of failed trials
  Tiles last_table;                              // the winners, when last tried together
};

struct SearchLimits {
  size_t candidates = 48;  // for each kernel, in all
  size_t trials = 8;       // of new candidates, in a round
};

class Search {
 public:
  Search(std::map<std::string, TileChoices> choices, SearchHistory history);

  // None when the search is over.
  std::vector<Tiles> next_trials(const SearchLimits& limits) const;
  void record(const std::vector<Tiles>& trials, const std::vector<TrialResult>& results);

  Tiles winners() const;
  const SearchHistory& history() const { return history_; }
  const std::map<std::string, TileChoices>& choices() const { return choices_; }

 private:
  using Taken = std::map<std::string, std::set<std::string>>;  // tiles, by tuning key

  bool exists(const std::string& key, const std::string& tile) const;
  std::optional<std::string> winner(const std::string& key) const;
  std::optional<std::string> challenger(const std::string& key, const Taken& taken) const;
  std::optional<std::string> newcomer(const std::string& key, const Taken& taken, size_t limit,
                                      std::minstd_rand& random) const;
  void blame(const Tiles& trial, const TrialResult& result);

  std::map<std::string, TileChoices> choices_;  // by tuning key
  SearchHistory history_;
};

// How unlike two tiles are, whose names are lists of a word and a number.
double tile_distance(const std::string& first, const std::string& second);

}  // namespace ocrc::tools
