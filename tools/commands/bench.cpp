#include "tools/commands/commands.h"
#include "tools/engine/plan_cache.h"
#include "tools/models/catalogue.h"
#include "tools/pictures/picture.h"

namespace ocrc::tools {

void bench_command(const BenchOptions& arguments) {
  const std::vector<Picture> pictures = load_pictures(arguments.pictures);
  std::vector<ocrc_image> pages;
  for (const Picture& picture : pictures) pages.push_back(picture.image());
  bench(arguments,
        {.plan = is_model_name(arguments.plan) ? "" : arguments.plan,
         .maker = named_model(arguments.plan),
         .device = arguments.device},
        pages);
}

}  // namespace ocrc::tools
