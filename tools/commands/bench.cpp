#include "sdk/inputs/picture.h"
#include "sdk/models/catalogue.h"
#include "sdk/reading/plan_cache.h"
#include "tools/commands/commands.h"

namespace ocrc::tools {

void bench_command(const BenchOptions& arguments) {
  const std::vector<sdk::Picture> pictures = sdk::load_pictures(arguments.pictures);
  std::vector<ocrc_image> pages;
  for (const sdk::Picture& picture : pictures) pages.push_back(picture.image());
  bench(arguments,
        {.plan = sdk::is_model_name(arguments.plan) ? "" : arguments.plan,
         .maker = sdk::named_model({arguments.plan}),
         .device = arguments.device},
        pages);
}

}  // namespace ocrc::tools
