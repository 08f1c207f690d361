#include "protocol/requests.hpp"

#include <utility>

namespace posewire::suite::ask {

Request table(TableSpelling spelling) { return {.op = Op::table, .spelling = std::move(spelling)}; }

Request table(Widths widths) { return table(TableSpelling{std::move(widths), std::nullopt}); }

Request uniform(int width) { return table(TableSpelling{{}, width}); }

Request type_id(std::string name) { return {.op = Op::type_id, .name = std::move(name)}; }

Request manifest(std::vector<TypeEntry> types) {
  return {.op = Op::manifest, .types = std::move(types)};
}

Request pack(std::vector<QuaternionBits> quaternions) {
  return {.op = Op::pack, .quaternions = std::move(quaternions)};
}

Request unpack(std::vector<Word> packed) { return {.op = Op::unpack, .words = std::move(packed)}; }

Request narrow(int width, std::vector<Word> packed) {
  return {.op = Op::narrow, .width = width_of(width), .words = std::move(packed)};
}

Request widen(int width, std::vector<Word> narrowed) {
  return {.op = Op::widen, .width = width_of(width), .words = std::move(narrowed)};
}

Request encode(Widths widths, const Pose& pose) {
  return {.op = Op::encode, .widths = std::move(widths), .pose = pose};
}

Request decode(Widths widths, Bytes record) {
  return {.op = Op::decode, .widths = std::move(widths), .bytes = std::move(record)};
}

Request delta_encode(Widths widths, Bytes baseline, Bytes current) {
  return {.op = Op::delta_encode,
          .widths = std::move(widths),
          .baseline = std::move(baseline),
          .bytes = std::move(current)};
}

Request delta_decode(Widths widths, Bytes baseline, Bytes delta) {
  return {.op = Op::delta_decode,
          .widths = std::move(widths),
          .baseline = std::move(baseline),
          .bytes = std::move(delta)};
}

Request capture(std::vector<QuaternionBits> rig, std::vector<int> selection) {
  return {.op = Op::capture, .quaternions = std::move(rig), .selection = std::move(selection)};
}

Request apply(std::vector<QuaternionBits> rig, std::vector<int> selection, const Pose& pose) {
  return {.op = Op::apply,
          .quaternions = std::move(rig),
          .pose = pose,
          .selection = std::move(selection)};
}

Request receive(Widths widths, std::vector<std::string> names, std::vector<Bytes> snapshots) {
  return {.op = Op::receive,
          .widths = std::move(widths),
          .names = std::move(names),
          .snapshots = std::move(snapshots)};
}

Request send(Widths widths, std::vector<std::string> names, std::vector<SendStep> steps) {
  return {.op = Op::send,
          .widths = std::move(widths),
          .names = std::move(names),
          .steps = std::move(steps)};
}

Request sweep(const Sweep& sweep) { return {.op = Op::sweep, .sweep = sweep}; }

}  // namespace posewire::suite::ask
