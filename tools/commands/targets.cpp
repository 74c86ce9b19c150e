#include "compiler/tuning/tuning.h"
#include "sdk/support/json.h"
#include "tools/commands/commands.h"

namespace ocrc::tools {
namespace {

void list_targets(bool json) {
  const std::vector<std::string> names = compiler::builtin_target_names();
  const size_t width = std::ranges::max(names, {}, &std::string::size).size();
  for (const std::string& name : names) {
    const std::string description = compiler::find_target(name).description;
    sdk::print(json ? sdk::to_text({{"name", name}, {"description", description}})
                    : std::format("{:{}}  {}\n", name, width, description));
  }
}

void adopt_tuning(const std::string& record_file, const std::filesystem::path& tuning_file) {
  if (std::ranges::count(compiler::builtin_target_names(), record_file) != 0) {
    sdk::fail("--adopt changes a record's file.\n  Give its path, which ends in .json.");
  }
  const compiler::Tuning tuning = compiler::read_tuning(tuning_file);
  compiler::Target target = compiler::find_target(record_file);
  compiler::apply_tunings({&tuning, 1}, {&target, 1});
  sdk::Json record = sdk::Json::parse(sdk::read_file(record_file));
  record["tiles"] = target.tiles;
  sdk::write_file(record_file, sdk::to_text(record, 2));
  sdk::progress("{} now has {} tiles, {} of them from {}", record_file, target.tiles.size(),
                tuning.tiles.size(), tuning_file.string());
}

}  // namespace

void targets_command(const TargetsArguments& arguments) {
  if (arguments.name.empty()) {
    list_targets(arguments.json);
  } else if (arguments.adopt.empty()) {
    sdk::print(compiler::target_record_text(arguments.name) + '\n');
  } else {
    adopt_tuning(arguments.name, arguments.adopt);
  }
}

}  // namespace ocrc::tools
