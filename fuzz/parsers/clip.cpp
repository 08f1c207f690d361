#include "motion/measure.hpp"
#include "parser_target.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

void clip(std::string_view text) {
  std::unique_ptr<Clip> opened = open_clip(TextFile::from_memory("input", text));
  if (opened->rate() && text.size() % 2 == 0) {
    const double rate = *opened->rate() * 1.7;
    opened = resampled(std::move(opened), rate);
  }
  ClipSet clips(character_of(std::move(opened)), {});
  Measurement measurement{{{"uniform:6", *Table::Uniform(6)}}};
  if (text.size() % 3 == 0) measurement.link = {50, 10};
  measure_clips(clips, reference_answer, measurement);
  require(measurement.motion.frames() > 0, "a clip has a frame");
  require(measurement.tables[0].error.mean() <= error_bound_degrees(width_of(6)),
          "the error is within its bound");
  require_plain(measurement_text(measurement));
}

const ParserTarget kClipTarget("clip", clip);

}  // namespace
}  // namespace posewire::suite
