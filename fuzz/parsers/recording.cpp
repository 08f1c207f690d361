#include "parser_target.hpp"
#include "protocol/to_json.hpp"
#include "run/replay.hpp"

namespace posewire::suite {
namespace {

void recording(std::string_view text) {
  if (text.find("sweep") != std::string_view::npos) return;
  TextFile file = TextFile::from_memory("input", text);
  Scorer scorer({});
  const std::size_t lines = replay_lines(file, scorer);
  require(scorer.results().total.cases <= lines, "a line is at most one case");
}

const ParserTarget kRecordingTarget("recording", recording, [](const VectorCase& each) {
  return recording_line(each.request, each.reply);
});

}  // namespace
}  // namespace posewire::suite
