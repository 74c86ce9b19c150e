#include "sdk/archive/archive.h"

#include <list>
#include <map>

#include "sdk/options/read_options.h"
#include "sdk/reading/output.h"

namespace ocrc::sdk {
namespace {

namespace fs = std::filesystem;

constexpr PageStream::Seconds kLongestWait{0.1};
constexpr uintmax_t kFullDiskBytes = 1 << 20;

// As if no other format had been asked for.
ReadChoices choices_for(ReadChoices choices, Format format) {
  choices.formats = {format};
  if (format != Format::kJson) choices.words = choices.characters = false;
  if (format != Format::kMarkdown) choices.figures = false;
  return choices;
}

fs::path checked(const fs::path& folder, const Paths& inputs) {
  if (std::ranges::count(inputs, kStandardInput) != 0) {
    throw UsageError("standard input has no name for its output in a folder: give -o FILE");
  }
  return folder;
}

// A pipe can be read only once, and a folder gets here only if it gave no pictures.
void require_plain_file(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) {
    fail("{}: it is not a plain file.\n  Write its text to a file, and not to a folder.",
         escaped(path.string()));
  }
  const InputFile can_be_opened(path);
}

}  // namespace

// One output of an input.
struct Archive::Part {
  Part(const fs::path& folder, RecordEntry entry, const ReadChoices& choices, Record& record)
      : plan(std::move(entry)),
        draft(folder / plan.name, facts_of(choices.format()).name),
        output(choices, Sink([this](std::string_view bytes) { draft.append(bytes); }),
               // In the record, a figure is never taken for an input.
               figures_beside(folder / plan.name, [&](const fs::path& figure) {
                 record.put({.name = figure.lexically_relative(folder).string()});
               })) {}

  RecordEntry plan;
  Draft draft;
  Output output;
  std::map<int, std::string> rendered;  // by page, until its turn
  std::optional<std::string> fault;
};

struct Archive::Job {
  size_t source = 0;
  std::list<Part> parts;
  bool failed = false;
  bool has_unread_page = false;
};

Archive::Archive(const Paths& inputs, fs::path folder, ReadChoices choices,
                 const std::string& model, ArchiveEvents events)
    : folder_(std::move(folder)),
      choices_(std::move(choices)),
      events_(std::move(events)),
      record_(checked(folder_, inputs), events_.pause),
      sources_(find_sources(inputs, fs::canonical(folder_), record_)),
      names_(folder_, record_, sources_, choices_.formats),
      files_(folder_, record_, names_) {
  for (const Format format : choices_.formats) {
    recipes_.push_back(sha256(model + '\n' + text_of(choices_for(choices_, format))));
  }
}

Archive::~Archive() = default;

void Archive::write(PageStream& stream) {
  for (size_t next = 0; !stream.has_ended(); events_.pause()) {
    if (std::optional<Outcome> outcome = stream.next(kLongestWait)) {
      add(*outcome);
    } else if (stream.wants_input()) {
      next == sources_.size() ? stream.close() : start(next++, stream);
    }
  }
}

void Archive::start(size_t source, PageStream& stream) {
  std::unique_ptr<Job> job;
  std::optional<PageError> failure;
  try {
    job = plan(source);
  } catch (const Error& error) {
    job = std::make_unique<Job>(source);
    failure.emplace(OCRC_FILE_ERROR, error.what());
  }
  if (!failure && job->parts.empty()) {
    ++tally_.skipped;
    return;
  }
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  stream.add(failure ? Input{.failure = failure} : open_input(sources_[source].path, choices_.dpi));
}

// The input's version is taken before it is read, so a change meanwhile is seen by the next run.
std::unique_ptr<Archive::Job> Archive::plan(size_t source) {
  const ArchiveSource& input = sources_[source];
  require_plain_file(input.path);
  auto job = std::make_unique<Job>(source);
  std::optional<FileVersion> version;
  for (size_t i = 0; i < recipes_.size(); ++i) {
    const Format format = choices_.formats[i];
    const std::string name = names_.choose(input, format);
    if (!version) {
      const RecordEntry* known = record_.find(name);
      const bool applies = known != nullptr && known->source == input.location;
      version = version_of(input.path, applies ? known->input : FileVersion());
    }
    const RecordEntry entry{name, wanted_name(input, format), input.location, recipes_[i],
                            *version};
    if (!files_.is_up_to_date(entry)) {
      job->parts.emplace_back(folder_, entry, choices_for(choices_, format), record_);
    }
  }
  return job;
}

// An outcome has room for one rendering, so the parts keep theirs.
std::string Archive::render(const Page& page, const PageTree& tree) {
  std::unique_lock lock(mutex_);
  for (Part& part : jobs_[page.file_number - jobs_ended_]->parts) {
    if (part.fault) continue;
    lock.unlock();
    try {
      std::string rendered = part.output.render(page, tree);
      lock.lock();
      part.rendered[page.number] = std::move(rendered);
    } catch (const Error& error) {
      lock.lock();
      part.fault = error.what();
    }
  }
  return {};
}

void Archive::add(Outcome& outcome) {
  Job& job = *jobs_.front();
  if (events_.progress != nullptr) events_.progress->hide();
  if (events_.warns) warn_if_short_of_memory(outcome);
  (events_.warns ? report_unread : warn_of_new_scripts)(outcome);
  if (outcome.is_mostly_unread) {
    job.has_unread_page = true;
    ++tally_.mostly_unread;
  }
  if (outcome.failure) {
    report(job, outcome.page, outcome.failure->what());
  } else {
    ++tally_.pages;
  }
  for (Part& part : job.parts) {
    std::unique_lock lock(mutex_);
    auto rendered = part.rendered.extract(outcome.page);
    if (part.fault) continue;
    lock.unlock();
    if (rendered) outcome.rendered = std::move(rendered.mapped());
    try {
      part.output.add(outcome);
    } catch (const Error& error) {
      lock.lock();
      part.fault = error.what();
    }
  }
  const BatchPosition position{job.source + 1, sources_.size(), outcome.page, outcome.page_count};
  if (outcome.ends_input) {
    finish(job);
    const std::lock_guard lock(mutex_);
    jobs_.pop_front();
    ++jobs_ended_;
  }
  if (events_.progress != nullptr && !outcome.failure) events_.progress->show(position);
}

void Archive::finish(Job& job) {
  std::vector<std::string> faults;
  for (Part& part : job.parts) {
    try {
      if (part.fault) throw Error(*part.fault);
      if (part.output.pages() == 0) continue;
      part.output.finish();
      // It matches no recipe, so that the next run does not pass over the file in silence.
      if (job.has_unread_page) part.plan.recipe = "unread";
      if (job.failed) part.plan.recipe.clear();
      files_.put(part.draft, part.plan);
    } catch (const Error& error) {
      faults.emplace_back(error.what());
    }
  }
  job.parts.clear();
  ++(job.failed || !faults.empty() ? tally_.failed : tally_.read);
  // Every other file would be read only to fail too.
  if (std::error_code unknown;
      !faults.empty() && fs::space(folder_, unknown).available < kFullDiskBytes) {
    throw Error(faults[0]);
  }
  for (const std::string& fault : faults) report(job, 0, fault);
}

void Archive::report(Job& job, int page, const std::string& message) const {
  job.failed = true;
  events_.failure(sources_[job.source], page, message);
}

}  // namespace ocrc::sdk
