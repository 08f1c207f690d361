#include "protocol/operations.hpp"

namespace posewire::suite {

std::span<const Operation> operations() {
  using In = Request;
  using Out = Reply;
  // clang-format off
  static const std::array<Operation, kOps> table = {{
      {Op::hello, "hello", std::nullopt, &Codec::hello,
       {{"protocol", &In::protocol}},
       {{"protocol", &Out::protocol}, {"name", &Out::name}, {"version", &Out::version},
        {"ops", &Out::ops}}},
      {Op::table, "table", Part::table, &Codec::table,
       {{"", &In::spelling}},
       {{"widths", &Out::widths}, {"lanes", &Out::lanes}, {"type_name", &Out::name},
        {"type_id", &Out::hash}}},
      {Op::type_id, "type_id", Part::identity, &Codec::type_id,
       {{"name", &In::name}},
       {{"type_id", &Out::hash}}},
      {Op::manifest, "manifest", Part::identity, &Codec::manifest,
       {{"types", &In::types}},
       {{"hash", &Out::hash}, {"type_ids", &Out::words}}},
      {Op::pack, "pack", Part::rotation, &Codec::pack,
       {{"quaternions", &In::quaternions}},
       {{"packed", &Out::words}}},
      {Op::unpack, "unpack", Part::rotation, &Codec::unpack,
       {{"packed", &In::words}},
       {{"quaternions", &Out::quaternions}}},
      {Op::narrow, "narrow", Part::narrowing, &Codec::narrow,
       {{"width", &In::width}, {"packed", &In::words}},
       {{"narrowed", &Out::words}}},
      {Op::widen, "widen", Part::narrowing, &Codec::widen,
       {{"width", &In::width}, {"narrowed", &In::words}},
       {{"packed", &Out::words}}},
      {Op::encode, "encode", Part::record, &Codec::encode,
       {{"widths", &In::widths}, {"", &In::pose}},
       {{"bytes", &Out::bytes}, {"bits", &Out::bits}}},
      {Op::decode, "decode", Part::record, &Codec::decode,
       {{"widths", &In::widths}, {"bytes", &In::bytes}},
       {{"", &Out::pose}, {"bits", &Out::bits}}},
      {Op::delta_encode, "delta_encode", Part::delta, &Codec::delta_encode,
       {{"widths", &In::widths}, {"baseline", &In::baseline}, {"current", &In::bytes}},
       {{"bytes", &Out::bytes}, {"bits", &Out::bits}}},
      {Op::delta_decode, "delta_decode", Part::delta, &Codec::delta_decode,
       {{"widths", &In::widths}, {"baseline", &In::baseline}, {"delta", &In::bytes}},
       {{"bytes", &Out::bytes}, {"bits", &Out::bits}}},
      {Op::capture, "capture", Part::selection, &Codec::capture,
       {{"rig", &In::quaternions}, {"selection", &In::selection}},
       {{"", &Out::pose}}},
      {Op::apply, "apply", Part::selection, &Codec::apply,
       {{"rig", &In::quaternions}, {"selection", &In::selection}, {"", &In::pose}},
       {{"rig", &Out::quaternions}, {"mismatch", &Out::mismatch}}},
      {Op::receive, "receive", Part::receiver, &Codec::receive,
       {{"widths", &In::widths}, {"names", &In::names}, {"snapshots", &In::snapshots}},
       {{"steps", &Out::steps}}},
      {Op::send, "send", Part::sender, &Codec::send,
       {{"widths", &In::widths}, {"names", &In::names}, {"steps", &In::steps}},
       {{"snapshots", &Out::snapshots}}},
      {Op::sweep, "sweep", std::nullopt, &Codec::sweep,
       {{"", &In::sweep}},
       {{"", &Out::digest}}},
  }};
  // clang-format on
  return table;
}

std::optional<Op> find_op(std::string_view name) {
  for (const Operation& each : operations()) {
    if (each.name == name) return each.op;
  }
  return std::nullopt;
}

Part part_of(const Request& request) {
  return operation(request.op == Op::sweep ? request.sweep.of : request.op).part.value();
}

}  // namespace posewire::suite
