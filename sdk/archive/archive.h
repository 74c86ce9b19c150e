// Reads files and folders into a folder that mirrors them, with an output for each input and
// format. It skips what an earlier run has done.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "sdk/archive/output_folder.h"
#include "sdk/reading/page_stream.h"
#include "sdk/reading/progress.h"

namespace ocrc::sdk {

// Each input file counts as read, skipped or failed.
struct Tally {
  size_t read = 0;
  size_t skipped = 0;
  size_t failed = 0;
  size_t pages = 0;          // that were read, those of files that failed in part included
  size_t mostly_unread = 0;  // of those pages
};

// They are called on the archive's own thread, and may throw to end its work.
struct ArchiveEvents {
  // `page` counts from 1, and is 0 for a fault of the whole file, or of its output.
  std::function<void(const ArchiveSource& source, int page, const std::string& message)> failure;
  // Several times a second, also while the archive waits.
  std::function<void()> pause = [] {};
  Progress* progress = nullptr;
  bool warns = false;  // on standard error
};

// It must outlive the workers of its stream.
class Archive {
 public:
  // The choices have been through settle_format(). `model` is any text that changes when the model
  // does. Waits while another run writes to `folder`.
  Archive(const Paths& inputs, std::filesystem::path folder, ReadChoices choices,
          const std::string& model, ArchiveEvents events);
  ~Archive();

  // For a Recipe.
  std::string render(const Page& page, const PageTree& tree);
  // The stream is new, has that Recipe, and was given the choices' pages.
  void write(PageStream& stream);

  const Tally& tally() const { return tally_; }

 private:
  struct Part;
  struct Job;

  void start(size_t source, PageStream& stream);
  std::unique_ptr<Job> plan(size_t source);
  void add(Outcome& outcome);
  void finish(Job& job);
  void report(Job& job, int page, const std::string& message) const;

  const std::filesystem::path folder_;
  const ReadChoices choices_;
  const ArchiveEvents events_;
  std::vector<std::string> recipes_;  // for each format
  Record record_;
  const std::vector<ArchiveSource> sources_;
  OutputNames names_;
  OutputFolder files_;
  Tally tally_;

  std::mutex mutex_;                       // for the list of jobs, and for what they have rendered
  std::deque<std::unique_ptr<Job>> jobs_;  // the inputs that are in the stream
  size_t jobs_ended_ = 0;
};

}  // namespace ocrc::sdk
