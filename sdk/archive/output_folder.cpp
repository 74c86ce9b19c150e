#include "sdk/archive/output_folder.h"

#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPartial = ".partial";
constexpr const char* kEdited = ".edited";

}  // namespace

void Draft::append(std::string_view bytes) {
  if (!file_) {
    make_folder(destination_.parent_path());
    // Always the same name, so that the next run removes what a killed one has left.
    file_.emplace(destination_, std::format(".ocrc-unfinished-{}", label_));
  }
  file_->append(bytes);
  hash_.add(bytes);
}

void Draft::commit_as(const fs::path& destination) {
  append("");
  file_->commit_as(destination);
}

bool OutputFolder::is_up_to_date(RecordEntry plan) {
  const RecordEntry* entry = record_.find(plan.name);
  if (entry == nullptr || entry->recipe != plan.recipe ||
      entry->input.sha256 != plan.input.sha256) {
    return false;
  }
  plan.output = occupant_of(plan.name).version;
  if (plan.output.sha256 != entry->output.sha256) return false;
  record_.put(plan);  // with new stamps, the next run need not read either file
  remove_partial(plan);
  return true;
}

void OutputFolder::put(Draft& draft, RecordEntry plan) {
  Occupant old = occupant_of(plan.name);
  const bool is_whole = !plan.recipe.empty();
  const bool may_be_whole = old.author != Author::kOcrc || !old.entry->recipe.empty();
  plan.output = {draft.sha256()};
  if (!is_whole && old.author != Author::kNobody && may_be_whole) {
    const std::string kept = std::exchange(plan.name, free_name_beside(plan, kPartial));
    plan.wanted.clear();
    old = occupant_of(plan.name);
    note("{} is kept, since not everything could be read; the rest is in {}", shown(kept),
         shown(plan.name));
  }

  // So a folder that has lost its record is taken up again.
  const bool is_same = old.version.sha256 == plan.output.sha256;
  if (!is_same && old.author == Author::kAnother) {
    fail(
        "{} is kept, since ocrc has no record of writing it.\n  Move it away, or give another "
        "folder.",
        shown(plan.name));
  }
  if (!is_same && old.author == Author::kOcrcThenAnother) set_aside(plan);
  if (old.author == Author::kOcrc) plan.replaced = old.version.sha256;
  record_.put(plan);  // first, so that no interruption leaves an output that is not known
  if (!is_same) draft.commit_as(path_ / plan.name);
  if (is_whole) remove_partial(plan);
}

void OutputFolder::remove_partial(const RecordEntry& plan) const {
  const std::string name = names_.tagged(plan.name, kPartial);
  if (std::error_code ignored; record_.find(name) != nullptr && is_partial_of(name, plan.source)) {
    fs::remove(path_ / name, ignored);
  }
}

OutputFolder::Occupant OutputFolder::occupant_of(const std::string& name) const {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path_ / name, ignored);
  if (!fs::exists(status)) return {};
  if (!fs::is_regular_file(status)) return {Author::kAnother};
  const RecordEntry* entry = record_.find(name);
  if (entry == nullptr || entry->name != name) {
    return {Author::kAnother, version_of(path_ / name, {})};
  }
  const FileVersion version = version_of(path_ / name, entry->output);
  // A power cut can leave a new file empty.
  const bool ours = version.sha256 == entry->output.sha256 || version.sha256 == entry->replaced ||
                    fs::is_empty(path_ / name, ignored);
  return {ours ? Author::kOcrc : Author::kOcrcThenAnother, version, entry};
}

bool OutputFolder::is_partial_of(const std::string& name, const std::string& source) const {
  const Occupant file = occupant_of(name);
  return file.author == Author::kOcrc && file.entry->wanted.empty() &&
         file.entry->source == source && !names_.is_taken(name);
}

std::string OutputFolder::free_name_beside(const RecordEntry& plan, const std::string& tag) const {
  for (int number = 1;; ++number) {
    std::string name = names_.tagged(plan.name, number == 1 ? tag : tag + std::to_string(number));
    if (is_partial_of(name, plan.source)) return name;
    if (!names_.is_taken(name) && occupant_of(name).author == Author::kNobody) return name;
  }
}

// Someone may have corrected the text.
void OutputFolder::set_aside(const RecordEntry& plan) {
  const std::string name = free_name_beside(plan, kEdited);
  record_.put({.name = name});  // so that it is never taken for an input
  std::error_code error;
  fs::rename(path_ / plan.name, path_ / name, error);
  if (error) fail_to_write(path_ / name, error.value());
  note("{} had been changed since ocrc wrote it; that version is now {}", shown(plan.name),
       shown(name));
}

std::string OutputFolder::shown(const std::string& name) const {
  return escaped((path_ / name).string());
}

}  // namespace ocrc::sdk
