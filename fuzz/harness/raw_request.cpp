#include "harness/raw_request.hpp"

#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxSnapshots = 128;
constexpr int kMaxTypes = 15;
constexpr int kOffsetFlag = 32;

// Each raw form is written once, as calls that a Filler and a Speller both take. A list that comes
// last runs to the end of the input.
void raw_form(op::Table& it, auto& form) {
  form.lacks(it.uniform.has_value());
  form.numbers(it.widths, 1);
}
void raw_form(op::TypeId& it, auto& form) { form.text(it.name); }
void raw_form(op::Pack& it, auto& form) { form.rotations(it.quaternions); }
void raw_form(op::Unpack& it, auto& form) { form.numbers(it.packed, 4); }
void raw_form(op::Narrow& it, auto& form) {
  form.width(it.width);
  form.numbers(it.packed, 4);
}
void raw_form(op::Widen& it, auto& form) {
  form.width(it.width);
  form.numbers(it.narrowed, 4);
}
void raw_form(op::Encode& it, auto& form) {
  form.widths(it.widths);
  form.number(it.pose.count, 1);
  for (Word& word : it.pose.packed) form.number(word, 4);
}
void raw_form(op::Decode& it, auto& form) {
  form.widths(it.widths);
  form.numbers(it.bytes, 1);
}
void raw_form(op::DeltaEncode& it, auto& form) {
  form.widths(it.widths);
  form.sized(it.baseline, 1);
  form.numbers(it.current, 1);
}
void raw_form(op::DeltaDecode& it, auto& form) {
  form.widths(it.widths);
  form.sized(it.baseline, 1);
  form.numbers(it.delta, 1);
}
void raw_form(op::Receive& it, auto& form) {
  form.lacks(!it.names.empty());
  form.widths(it.widths);
  form.snapshots(it.snapshots);
}
void raw_form(op::LanesEncode& it, auto& form) {
  form.lanes(it.lanes, 1);
  form.sized(it.baseline, 2);
  form.numbers(it.current, 1);
}
void raw_form(op::LanesDecode& it, auto& form) {
  form.lanes(it.lanes, 1);
  form.sized(it.baseline, 2);
  form.numbers(it.delta, 1);
}
void raw_form(TransformBits& it, auto& form) {
  for (FloatBits& each : it.position) form.number(each.bits, 4);
  for (FloatBits& each : it.rotation) form.number(each.bits, 4);
  form.number(it.teleports, 1);
}
void raw_form(op::TransformType& it, auto& form) { form.number(it.axes, 4); }
void raw_form(op::TransformEncode& it, auto& form) {
  form.axes(it.axes);
  raw_form(it.transform, form);
}
void raw_form(op::TransformDecode& it, auto& form) {
  form.axes(it.axes);
  if (form.has(it.held)) raw_form(*it.held, form);
  form.numbers(it.bytes, 1);
}
void raw_form(op::Type& it, auto& form) { form.text(it.name); }
void raw_form(op::MixedReceive& it, auto& form) {
  form.types(it.types);
  form.snapshots(it.snapshots);
}

struct Filler {
  ByteDraw& input;

  static void lacks(bool /*what*/) {}
  template <class T>
  void number(T& value, int size) {
    const Word word = input.little_endian(size);
    value = std::is_signed_v<T> && size == 1 ? static_cast<T>(static_cast<std::int8_t>(word))
                                             : static_cast<T>(word);
  }
  void numbers(auto& list, int size) {
    while (!input.empty()) number(list.emplace_back(), size);
  }
  void width(Width& value) { value = width_of(input.width()); }
  void widths(Widths& list) {
    list = input.numbers(kSlots, 0, Table::MaxBits - Table::MinBits);
    for (int& each : list) each = Table::MaxBits - each;
  }
  void text(std::string& name) {
    numbers(name = {}, 1);
    name = valid_utf8(name);
  }
  void numbers(std::string& bytes, int /*size*/) {
    while (!input.empty()) bytes += static_cast<char>(input.little_endian(1));
  }
  void rotations(std::vector<QuaternionBits>& list) {
    while (!input.empty()) list.push_back({input.word(), input.word(), input.word(), input.word()});
  }
  void sized(Bytes& bytes, int size) { bytes = input.bytes(input.little_endian(size)); }
  void snapshots(std::vector<Bytes>& list) {
    while (!input.empty() && list.size() < kMaxSnapshots) sized(list.emplace_back(), 2);
  }
  void axes(Axes& value) { value = *Axes::Of(input.between(1, Axes::kAll)); }
  bool has(std::optional<TransformBits>& value) {
    if (input.one_in(2)) value.emplace();
    return value.has_value();
  }
  void lanes(Lanes& list, int least) {
    list.resize(input.between(least, least + 255));
    for (Lane& lane : list) {
      const int code = input.between(0, 2 * kOffsetFlag - 1);
      lane = {1 + code % kOffsetFlag, code >= kOffsetFlag};
    }
  }
  void types(std::vector<MixedType>& list) {
    for (int left = input.between(1, kMaxTypes); left > 0; --left) {
      Bytes name;
      sized(name, 1);
      MixedType& type = list.emplace_back();
      type.name = valid_utf8(std::string(name.begin(), name.end()));
      lanes(type.lanes, 0);
      if (lanes_by_index(list).size() < list.size()) list.pop_back();  // its id is taken
    }
  }
};

struct Speller {
  BitWriter out;
  bool fits = true;

  void lacks(bool what) { fits = fits && !what; }
  void number(auto value, int size) { out.write(static_cast<Word>(value), 8 * size); }
  void numbers(const auto& list, int size) {
    for (const auto value : list) number(value, size);
  }
  void width(Width value) { number(Table::MaxBits - value.bits(), 1); }
  void widths(const Widths& list) {
    number(list.size(), 1);
    for (const int each : list) number(Table::MaxBits - each, 1);
  }
  void text(const std::string& name) { numbers(name, 1); }
  void rotations(const std::vector<QuaternionBits>& list) {
    for (const QuaternionBits& rotation : list) numbers(rotation, 4);
  }
  void sized(const Bytes& bytes, int size) {
    lacks(bytes.size() >> (8 * size) != 0);
    number(bytes.size(), size);
    numbers(bytes, 1);
  }
  void snapshots(const std::vector<Bytes>& list) {
    for (const Bytes& snapshot : list) sized(snapshot, 2);
  }
  void axes(Axes value) { number(value.mask() - 1, 1); }
  bool has(const std::optional<TransformBits>& value) {
    number(value.has_value(), 1);
    return value.has_value();
  }
  void lanes(const Lanes& list, int least) {
    lacks(std::ssize(list) > least + 255);
    number(list.size() - least, 1);
    for (const Lane lane : list) number(lane.bits - 1 + (lane.offset ? kOffsetFlag : 0), 1);
  }
  void types(const std::vector<MixedType>& list) {
    lacks(std::ssize(list) > kMaxTypes);
    number(list.size() - 1, 1);
    for (const MixedType& type : list) {
      sized({type.name.begin(), type.name.end()}, 1);
      lanes(type.lanes, 0);
    }
  }
};

// The request after `form` has been over it; nothing if its operation has no raw form.
std::optional<Request> after_form(const Request& request, auto& form) {
  return request.visit([&](auto copy) -> std::optional<Request> {
    if constexpr (requires { raw_form(copy, form); }) {
      raw_form(copy, form);
      return copy;
    } else {
      return std::nullopt;
    }
  });
}

}  // namespace

bool has_raw_form(Op op) { return raw_form_of(blank_request(op)).has_value(); }

Request read_raw_request(Op op, ByteDraw& input) {
  Filler filler{input};
  return after_form(blank_request(op), filler).value();
}

std::optional<Bytes> raw_form_of(const Request& request) {
  Speller speller;
  if (!after_form(request, speller) || !speller.fits) return std::nullopt;
  return speller.out.bytes();
}

}  // namespace posewire::suite
