#include "harness/raw_request.hpp"

#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxSnapshots = 64;

Widths read_widths(ByteDraw& input) {
  Widths widths = input.numbers(kSlots, 0, Table::MaxBits - Table::MinBits);
  for (int& width : widths) width = Table::MaxBits - width;
  return widths;
}

std::string as_valid_utf8(const Bytes& bytes) {
  return valid_utf8(std::string(bytes.begin(), bytes.end()));
}

}  // namespace

bool has_raw_form(Op op) {
  return (op >= Op::table && op <= Op::delta_decode && op != Op::manifest) || op == Op::receive;
}

Request read_raw_request(Op op, ByteDraw& input) {
  Request request{.op = op};
  if (op == Op::narrow || op == Op::widen) request.width = width_of(input.width());
  if (op >= Op::encode) request.widths = read_widths(input);
  if (op == Op::delta_encode || op == Op::delta_decode)
    request.baseline = input.bytes(input.little_endian(1));
  if (op == Op::encode) {
    request.pose.count = static_cast<std::uint8_t>(input.little_endian(1));
    for (Word& word : request.pose.packed) word = input.word();
    return request;
  }
  while (!input.empty() && request.snapshots.size() < kMaxSnapshots) {
    switch (op) {
      case Op::table:
        request.spelling.widths.push_back(static_cast<std::int8_t>(input.little_endian(1)));
        break;
      case Op::type_id:
        request.name = as_valid_utf8(input.bytes(SIZE_MAX));
        break;
      case Op::pack:
        request.quaternions.push_back({input.word(), input.word(), input.word(), input.word()});
        break;
      case Op::unpack:
      case Op::narrow:
      case Op::widen:
        request.words.push_back(input.word());
        break;
      case Op::receive:
        request.snapshots.push_back(input.bytes(input.little_endian(2)));
        break;
      default:
        request.bytes = input.bytes(SIZE_MAX);
    }
  }
  return request;
}

std::optional<Bytes> raw_form_of(const Request& request) {
  const Op op = request.op;
  if (!has_raw_form(op) || request.spelling.uniform || !request.names.empty() ||
      request.baseline.size() > 255)
    return std::nullopt;
  BitWriter out;
  const auto put_all = [&](const auto& items, int bits) {
    for (const auto item : items) out.write(static_cast<Word>(item), bits);
  };
  if (op == Op::narrow || op == Op::widen) out.write(Table::MaxBits - request.width.bits(), 8);
  if (op >= Op::encode) out.write(static_cast<Word>(request.widths.size()), 8);
  for (const int width : request.widths) out.write(Table::MaxBits - width, 8);
  if (op == Op::delta_encode || op == Op::delta_decode)
    out.write(static_cast<Word>(request.baseline.size()), 8);
  if (op == Op::encode) {
    out.write(request.pose.count, 8);
    put_all(request.pose.packed, 32);
  }
  put_all(request.baseline, 8);
  put_all(request.bytes, 8);
  put_all(request.spelling.widths, 8);
  put_all(request.name, 8);
  put_all(request.words, 32);
  for (const QuaternionBits& rotation : request.quaternions) put_all(rotation, 32);
  for (const Bytes& snapshot : request.snapshots) {
    out.write(static_cast<Word>(snapshot.size()), 16);
    put_all(snapshot, 8);
  }
  return out.bytes();
}

}  // namespace posewire::suite
