// From REC's steps to text.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/ocr/alphabet.h"
#include "runtime/ocr/geometry.h"

namespace ocrc::runtime {

struct CtcStep {
  uint32_t best_class;
  float best_probability;
  float last_class_probability;
  // Only where the alphabet is limited: the best allowed class, and the log of its probability.
  uint32_t substitute = kBlankClass;
  float substitute_score = 0;
};

// An entry of the dictionary, or a space, as it was read.
struct Character {
  uint32_t text_offset;  // in its line's text
  uint32_t text_size;
  float score;
  float middle;  // from 0 at the start of its line's box to 1 at the end; a space has none

  [[nodiscard]] std::string_view text_in(std::string_view line) const {
    return {line.data() + text_offset, text_size};
  }
  [[nodiscard]] bool is_space(std::string_view line) const { return text_in(line) == " "; }
};

// A line's part of a Transcript.
struct Reading {
  uint32_t text_offset = 0;
  uint32_t text_size = 0;
  uint32_t first_character = 0;
  uint32_t character_count = 0;
  float score = 0;  // the mean of its characters', spaces aside
  // The score that it would have if every character were allowed, and how many there would be.
  float legibility = 0;
  uint32_t seen_count = 0;
  // The mean number of steps from one of those to the next in a word.
  float pitch = kInfinity;
  // Evidence that it is the right way up, from the characters that look different upside down.
  float uprightness = 0;
  uint32_t longest_run = 0;  // of one character, over and over
  uint32_t changes = 0;      // from one character to another
};

// What the lines of one call read as, each from left to right.
struct Transcript {
  Vector<char> bytes;
  Vector<Character> characters;

  [[nodiscard]] std::string_view text_of(const Reading& reading) const {
    return {bytes.data() + reading.text_offset, reading.text_size};
  }
  [[nodiscard]] Span<const Character> characters_of(const Reading& reading) const {
    return {characters.data() + reading.first_character, reading.character_count};
  }
};

// Merges repeats, drops blanks, replaces or drops what the alphabet rules out, and appends the rest
// to `transcript`. Where the last class is a space, one is put wherever it was likely enough
// between two characters, and nowhere else. A step covers `step_length` of the line's box.
Status decode_ctc(Span<const CtcStep> steps, float step_length, const Alphabet& alphabet,
                  Transcript& transcript, Reading& reading);

// Makes a sure reading of `count` of one character, evenly spaced, that REC has not seen.
Status spell(std::string_view character, uint32_t count, Transcript& transcript, Reading& reading);

}  // namespace ocrc::runtime
