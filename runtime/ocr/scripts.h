// Finds the lines that REC cannot read, with a classifier of scripts. A page that REC has read well
// does not run it; any other shows it a few lines, and all of them only if one of those is foreign.
#pragma once

#include <cstdint>

#include "runtime/ocr/misreading.h"
#include "runtime/ocr/ranking.h"
#include "runtime/ocr/sampler.h"
#include "runtime/plan/call.h"

namespace ocrc::runtime {

class ScriptFinder {
 public:
  static constexpr const char* kProgram = "script";
  static Fault check_ports(const fb::Program& classifier, uint32_t classes);

  // Starts a page. The arguments must outlive it.
  void begin(Sampler& sampler, const Call& call, const Transcript& transcript);

  // These take lines that REC has read. A line that is found foreign gets its script, and loses its
  // reading if another recogniser is to read it.
  Status sort_page(Span<Line> lines);
  // Later, for lines that have been added to that page since.
  Status sort_again(Span<Line> lines);
  // Each by itself.
  Status sort_crops(Span<Line> lines);

  // The page has some foreign text.
  [[nodiscard]] bool found_any() const { return foreign_length_ > 0; }

 private:
  // A stretch of a line that the classifier sees at once.
  struct Window {
    uint32_t line;
    float begin, end;  // in the line's heights
    float trust;       // in the classifier, from 0 to 1
    Misreading signs;  // of the whole line
  };

  Status add_window(const Line& line, uint32_t index, float begin, float length);
  Status add_windows(const Line& line, uint32_t index);
  // Whether one of the page's likeliest windows is foreign.
  Status survey(Span<const Line> lines, bool& found);
  [[nodiscard]] bool deserves_look(const Misreading& signs) const;
  Status classify(Span<const Line> lines);
  // How likely that class is before the classifier has looked, beside those that REC reads.
  [[nodiscard]] float prior_of(const Window& window, uint32_t script) const;
  // By how much its likeliest foreign class outweighs all that REC reads; over 1 to win.
  float odds_of(size_t window, uint32_t& script) const;
  void count_scripts(Span<const Line> lines);
  void assign(Span<Line> lines) const;
  // Where one script prevails, the lines that could be in either go with it.
  void follow_page(Span<Line> lines) const;

  Sampler* sampler_ = nullptr;
  const Call* call_ = nullptr;
  const Transcript* transcript_ = nullptr;
  const flatbuffers::Vector<flatbuffers::Offset<fb::Script>>* scripts_ = nullptr;
  Vector<Ranked> doubtful_;
  Vector<Window> windows_;
  Vector<Cut> cuts_;
  Vector<float> probabilities_;  // of each class, for each window
  Vector<float> shares_;         // of the page's length, that is surely in each class
  float foreign_length_ = 0;
  float well_read_length_ = 0;
};

}  // namespace ocrc::runtime
