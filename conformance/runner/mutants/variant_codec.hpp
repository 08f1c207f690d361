// A second implementation of the format that makes the mistakes it is told to. It is full of
// branches so that the reference needs none. There is a source file for each group of chapters.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "mutants/variant.hpp"
#include "protocol/codec.hpp"
#include "protocol/game_types.hpp"

namespace posewire::suite {

class VariantCodec : public Codec {
 public:
  // In a game's terms it gives floats and values too, and JSON then shows those.
  enum class Terms { words, game };
  // With a hook, it offers only that operation.
  explicit VariantCodec(Variant variant, Terms terms = Terms::words,
                        std::optional<Op> hook = std::nullopt)
      : quirks_(std::move(variant)), terms_(terms), hook_(hook) {}

  bool offers(Op op) const override { return op == hook_.value_or(op); }

  // The same for every variant: nothing may be diagnosed from a name.
  std::string name() const override { return hook_ ? "posewire hook" : "posewire mutant"; }

  Reply carry_out(const Request& request) override {
    return dispatch(request, [&](const auto& asked) { return mistaken(asked); });
  }
  void sweep_output(const op::Sweep& sweep, std::span<Word> output) override;

  Word pack_one(const Quaternion& rotation) const;
  Quaternion unpack_one(Word word) const;

 private:
  class Writer;
  class Reader;
  class Receiver;
  class Sender;
  using SlotWidths = std::array<int, kSlots>;
  using Wide = std::array<double, 4>;

  Reply mistaken(const op::Table& request);
  Reply mistaken(const op::TypeId& request);
  Reply mistaken(const op::Manifest& request);
  Reply mistaken(const op::Pack& request);
  Reply mistaken(const op::Unpack& request);
  Reply mistaken(const op::Narrow& request);
  Reply mistaken(const op::Widen& request);
  Reply mistaken(const op::Encode& request);
  Reply mistaken(const op::Decode& request);
  Reply mistaken(const op::DeltaEncode& request);
  Reply mistaken(const op::DeltaDecode& request);
  Reply mistaken(const op::Capture& request);
  Reply mistaken(const op::Apply& request);
  Reply mistaken(const op::Receive& request);
  Reply mistaken(const op::Send& request);
  Reply mistaken(const op::LanesEncode& request);
  Reply mistaken(const op::LanesDecode& request);
  Reply mistaken(const op::TransformType& request);
  Reply mistaken(const op::TransformEncode& request);
  Reply mistaken(const op::TransformDecode& request);
  Reply mistaken(const op::Type& request);
  Reply mistaken(const op::MixedReceive& request);
  HeldRecord held_record(RecordKey key, const GameType& type, const Values& values);

  bool has(Quirk quirk) const { return quirks_.has(quirk, at_); }
  // Moves to a lane of the table in use, and returns its size.
  int enter_lane(int lane);
  void leave_lane() { at_.width = at_.slot = kAnywhere; }

  // variant_identity.cpp
  std::optional<SlotWidths> make_table(const op::Table& spelling);
  bool use_table(const Widths& widths);
  std::string name_of_table(const op::Table& spelling, const SlotWidths& widths) const;
  Word hash(const std::vector<Word>& units) const;
  TypeId id_of(const std::string& name) const;
  TypeId id_of_table(const std::string& name) const;
  std::optional<Word> use_connection(const Widths& widths, const std::vector<std::string>& names);

  // variant_rotation.cpp
  Word join(Fields fields, int level_bits) const;
  Fields split(Word word, int level_bits) const;
  double range() const;
  float sum_of_squares(const Quaternion& q) const;
  Wide normalised(const Wide& q) const;
  Word choose_selector(const Wide& q) const;
  std::array<Word, 3> kept_order(Word selector) const;
  Word quantise(double component) const;
  double dequantise(Word level, bool is_top_field) const;

  // variant_narrowing.cpp
  Word narrow_one(Word word, int width) const;
  Word widen_one(Word lane, int width) const;

  // variant_record.cpp
  Record lanes_of(const Pose& pose);
  Pose pose_of(const Record& record);
  std::optional<Rotations> rotations_of(const Pose& pose) const;
  std::optional<Values> if_wanted(Values values) const {
    return terms_ == Terms::game ? std::optional(std::move(values)) : std::nullopt;
  }
  int record_size();
  std::array<int, kLanes> lane_order() const;
  void put_record(Writer& writer, const Record& record);
  Record get_record(Reader& reader);
  std::optional<Record> get_whole_record(const Bytes& bytes, bool is_baseline);
  Delta difference(const Record& baseline, const Record& current);
  void put_delta(Writer& writer, const Delta& delta);
  Delta get_delta(Reader& reader);
  std::optional<Record> rebuilt(const Record& baseline, const Delta& delta);
  Reply refusal_of_short_input() const;

  // variant_lanes.cpp
  bool is_sized(Lane lane) const;
  static Values get_values(Reader& reader, const Lanes& lanes);
  Bytes bytes_of_values(const Lanes& lanes, const Values& values) const;
  void put_change(Writer& writer, Lane lane, Word old_value, Word new_value) const;
  std::optional<Word> get_change(Reader& reader, Lane lane, Word old_value) const;
  std::optional<Values> get_changes(Reader& reader, const Lanes& lanes, Values values) const;

  // variant_transform.cpp
  Word position_level(float position) const;
  float position_of(Word level) const;

  QuirkSet quirks_;
  Terms terms_;
  std::optional<Op> hook_;
  Place at_;
  SlotWidths widths_{};

  // What the stateful quirks remember.
  Bytes reused_buffer_;
  std::map<std::size_t, SlotWidths> tables_by_length_;
  std::optional<Record> last_rebuilt_;
};

}  // namespace posewire::suite
