#include "sdk/reading/page_stream.h"

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <future>
#include <thread>

namespace ocrc::sdk {
namespace {

using Texts = std::vector<std::string>;

Input from_bytes(const std::string& content) {
  return {.file = std::make_shared<PictureFile>(InputFile("picture", content), std::nullopt)};
}

// Picture i is i + 1 pixels wide.
std::vector<Input> numbered_pictures(size_t count) {
  std::vector<Input> inputs;
  for (size_t width = 1; width <= count; ++width) {
    inputs.push_back(
        from_bytes(std::format("P5\n{} 8\n255\n{}", width, std::string(8 * width, 'x'))));
  }
  return inputs;
}

// It renders a page as its width, and shows `watch` the widths of each call.
Recipe watched_by(const std::function<void(std::vector<uint32_t> widths)>& watch) {
  const auto read = [watch](Images images, const ReadChoices&) {
    std::vector<uint32_t> widths;
    for (const ocrc_image& image : images) widths.push_back(image.width);
    watch(widths);
    return Result();
  };
  return {read, [](const Page& page, const PageTree&) { return std::to_string(page.width); }};
}

void drain(PageStream& stream, const std::vector<Input>& inputs, Texts& outputs) {
  for (auto input = inputs.begin(); !stream.has_ended();) {
    if (const auto outcome = stream.next()) {
      outputs.push_back(outcome->failure ? "failed" : outcome->rendered);
    } else if (stream.wants_input()) {
      input == inputs.end() ? stream.close() : stream.add(*input++);
    }
  }
}

}  // namespace

TEST_CASE("a slow page keeps its place, and the others run ahead of it only so far") {
  std::vector<Input> inputs = numbered_pictures(600);
  inputs[10] = open_input("absent", std::nullopt);
  std::atomic<int> started = 0;
  int started_during_first = 0;
  const auto watch = [&](const std::vector<uint32_t>& widths) {
    ++started;
    if (widths[0] != 1) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    started_during_first = started;
  };
  Workers workers(8);
  PageStream stream(workers, watched_by(watch), {.calls_at_once = 16});
  Texts outputs;
  drain(stream, inputs, outputs);

  CHECK(started_during_first > 1);
  CHECK(started_during_first <= 256);
  REQUIRE(outputs.size() == inputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    REQUIRE(outputs[i] == (i == 10 ? "failed" : std::to_string(i + 1)));
  }
}

TEST_CASE("preparing happens once, on the caller's thread, and only for a good picture") {
  std::vector<std::thread::id> preparers;
  const auto prepare = [&] { preparers.push_back(std::this_thread::get_id()); };
  const auto run = [&](const std::vector<Input>& inputs) {
    Workers workers(8);
    PageStream stream(workers, watched_by([](auto) {}), {.calls_at_once = 8, .prepare = prepare});
    Texts outputs;
    drain(stream, inputs, outputs);
  };
  std::vector<Input> inputs = numbered_pictures(50);
  inputs[0] = from_bytes("P5\n9 9\n255\nx");
  run({inputs[0]});
  CHECK(preparers.empty());
  run(inputs);
  CHECK(preparers == std::vector{std::this_thread::get_id()});
}

TEST_CASE("a fatal error comes after the pages before it, and ends the stream") {
  std::atomic<int> started = 0;
  const auto watch = [&](const std::vector<uint32_t>& widths) {
    ++started;
    if (widths[0] > 2) throw PageError(OCRC_DEVICE_LOST, "the device is lost");
  };
  Workers workers(4);
  PageStream stream(workers, watched_by(watch), {.calls_at_once = 4});
  Texts outputs;
  CHECK_THROWS_AS(drain(stream, numbered_pictures(100), outputs), PageError);
  CHECK(outputs == Texts{"1", "2"});
  CHECK(started <= 2 + 4);
}

TEST_CASE("with all or nothing, a failure does not wait for a stuck page") {
  std::promise<void> release;
  const auto watch = [stuck = release.get_future().share()](auto) { stuck.wait(); };
  Workers workers(2);
  PageStream stream(workers, watched_by(watch), {.calls_at_once = 2, .all_or_nothing = true});
  stream.add(numbered_pictures(1)[0]);
  stream.add(from_bytes("P5\n9 9\n255\nx"));
  CHECK_THROWS_AS(stream.next(std::chrono::seconds(60)), PageError);
  release.set_value();
}

TEST_CASE("streams take turns on shared workers, and one that is dropped starts no more") {
  std::promise<void> release;
  std::vector<uint32_t> seen;
  const Recipe recipe =
      watched_by([&](const std::vector<uint32_t>& widths) { seen.push_back(widths[0]); });
  const std::vector<Input> inputs = numbered_pictures(9);
  Workers workers(1);
  workers.post([&] { release.get_future().wait(); });
  const auto begin = [&](size_t first, size_t end) {
    auto stream = std::make_unique<PageStream>(workers, recipe, StreamOptions{});
    for (size_t i = first; i < end; ++i) stream->add(inputs[i]);
    CHECK(!stream->next({}));
    return stream;
  };
  const auto lengthy = begin(0, 5);
  begin(5, 8);
  const auto brief = begin(8, 9);
  release.set_value();
  Texts outputs;
  drain(*lengthy, {}, outputs);
  CHECK(seen == std::vector<uint32_t>{1, 9, 2, 3, 4, 5});
}

TEST_CASE("single lines share a call, up to a number of lines and of pixels") {
  std::vector<size_t> sizes;
  Workers workers(1);
  PageStream stream(workers, watched_by([&](auto widths) { sizes.push_back(widths.size()); }),
                    {.lines_in_call = 3, .pixels_in_call = uint64_t{8} * 12});
  for (const Input& input : numbered_pictures(7)) stream.add(input);
  Texts outputs;
  drain(stream, {}, outputs);
  CHECK(sizes == std::vector<size_t>{3, 2, 1, 1});
  CHECK(outputs == Texts{"1", "2", "3", "4", "5", "6", "7"});
}

}  // namespace ocrc::sdk
