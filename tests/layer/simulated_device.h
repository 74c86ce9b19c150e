// Switches the test layer on from inside a test.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <map>
#include <string>

namespace ocrc::test {

// scripts/python/device_for_tests.py sets the variable.
inline bool runs_on_lavapipe() {
  const char* other = std::getenv("OCRC_TEST_OTHER_DEVICE");
  return other == nullptr || *other == '\0';
}

// Vulkan instances made during its life see the device that `settings` describe, as in
// {{"NO_FLOAT16", "1"}}. The layer goes below any that the environment names already.
class SimulatedDevice {
 public:
  using Settings = std::map<std::string, std::string>;

  explicit SimulatedDevice(const Settings& settings) {
    if (!runs_on_lavapipe())
      SKIP("needs lavapipe, which the test layer makes act as other devices");
    // The loader ignores the second variable when the first is set.
    append(get("VK_LAYER_PATH").empty() ? "VK_ADD_LAYER_PATH" : "VK_LAYER_PATH",
           OCRC_TEST_LAYER_FOLDER);
    append("VK_INSTANCE_LAYERS", "VK_LAYER_OCRC_test");
    for (const auto& [name, value] : settings) change("OCRC_LAYER_" + name, value);
  }
  ~SimulatedDevice() {
    for (const auto& [variable, value] : before_) set(variable, value);
  }
  SimulatedDevice(const SimulatedDevice&) = delete;
  SimulatedDevice& operator=(const SimulatedDevice&) = delete;

 private:
#ifdef _WIN32
  static constexpr char kSeparator = ';';
  static void set(const std::string& variable, const std::string& value) {
    _putenv_s(variable.c_str(), value.c_str());
  }
#else
  static constexpr char kSeparator = ':';
  static void set(const std::string& variable, const std::string& value) {
    value.empty() ? unsetenv(variable.c_str()) : setenv(variable.c_str(), value.c_str(), 1);
  }
#endif

  static std::string get(const std::string& variable) {
    const char* value = std::getenv(variable.c_str());
    return value != nullptr ? value : "";
  }
  void change(const std::string& variable, const std::string& value) {
    before_[variable] = get(variable);
    set(variable, value);
  }
  void append(const std::string& variable, const std::string& item) {
    const std::string list = get(variable);
    change(variable, list.empty() ? item : list + kSeparator + item);
  }

  Settings before_;
};

}  // namespace ocrc::test
