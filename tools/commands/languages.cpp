#include "sdk/models/languages.h"

#include "sdk/models/catalogue.h"
#include "sdk/models/language_choice.h"
#include "sdk/support/json.h"
#include "tools/commands/commands.h"

namespace ocrc::tools {

void languages_command(const LanguagesArguments& arguments) {
  std::vector<sdk::ListedRecogniser> readers;
  for (const std::string& model :
       arguments.models.empty() ? sdk::model_names() : arguments.models) {
    readers.push_back({model, sdk::languages_of(model)});
  }
  for (const sdk::ListedRecogniser& listed : sdk::listed_recognisers()) {
    if (arguments.models.empty() && !listed.is_of_a_set) readers.push_back(listed);
  }
  for (const sdk::Language& language : sdk::languages()) {
    std::vector<std::string> names;
    for (const sdk::ListedRecogniser& reader : readers) {
      if (std::ranges::count(reader.languages, language.code) != 0)
        names.push_back(reader.repository);
    }
    if (names.empty()) continue;
    const std::string script = language.script.substr(0, 4);
    sdk::print(arguments.json ? sdk::to_text({{"code", language.code},
                                              {"name", language.name},
                                              {"script", script},
                                              {"models", names}})
                              : std::format("{:7}  {:19}  {}  {}\n", language.code, language.name,
                                            script, sdk::join(names, ", ")));
  }
}

}  // namespace ocrc::tools
