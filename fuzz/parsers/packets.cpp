// The input is a byte that picks the link type, and then frames, each after two bytes of length.
// `live` reads its datagrams with the same functions.
#include <algorithm>

#include "parser_target.hpp"
#include "trace/explain_packet.hpp"
#include "trace/reports.hpp"

namespace posewire::suite {
namespace {

// Wherever both apply a snapshot and the trace rebuilds its records, they must be the same.
class AgainstTheReference : public TraceObserver {
 public:
  explicit AgainstTheReference(const GameTypes& types) : receiver_(types.lanes()) {}

  void on_snapshot(const Delivered& delivered) override {
    const FollowedSnapshot& snapshot = delivered.snapshot;
    if (delivered.connection.number != 1 || parted_) return;
    const Result<Reception> expected = receiver_.receive(snapshot.bytes);
    parted_ = !expected;  // the trace goes on in its own way
    if (parted_) return;
    require((snapshot.parsed != nullptr) == (*expected == Reception::applied),
            "the trace applies what the reference does");
    if (snapshot.parsed == nullptr) return;
    std::map<RecordKey, const ParsedEntry*> last;
    for (const ParsedEntry& entry : snapshot.parsed->entries)
      last[{entry.entity, entry.wire_index}] = &entry;
    const std::map<RecordKey, Values> held = receiver_.records();
    parted_ = !std::ranges::all_of(snapshot.parsed->entries, &ParsedEntry::rebuilt);
    for (const auto& [key, entry] : last) {
      require(parted_ || held.at(key) == snapshot.parsed->values_of(*entry),
              "the trace rebuilds the reference's records");
    }
  }

 private:
  MixedReceiver receiver_;
  bool parted_ = false;
};

// What `trace` has no use for.
void read_as_live_does(ByteSpan datagram) {
  if (const std::optional<Receipt> receipt = receipt_in(datagram))
    require(receipt->covers(receipt->latest), "a receipt covers its latest sequence");
  const std::optional<Fragment> fragment = fragment_in(datagram);
  if (fragment && ping_number_in(fragment->data))
    require(fragment->data.size() >= 5, "a ping has its number");
}

void packets(std::string_view input) {
  static const GameTypes types = read_game_types(TextFile::from_memory(
      "registry",
      "Vixen.Net.Motion.NetworkTransform\nVixen.Net.Animation.NetworkBones[uniform:4]\n"
      "Game.Health 17o 1\nGame.Lists"));
  if (input.empty()) return;
  const auto choice = static_cast<unsigned char>(input[0]);
  AgainstTheReference checker(types);
  PacketExplainer explainer(1 + choice / 5 % 16);
  SnapshotLog log(types, {}, require_plain);
  Tracer tracer(types, {}, {&checker, &explainer, &log});
  FrameReader frames;
  constexpr std::array kLinkTypes = {1, 113, 276, 0, 101};
  std::uint64_t number = 0;
  for (input.remove_prefix(1); input.size() >= 2; ++number) {
    const Bytes length(input.begin(), input.begin() + 2);
    const std::string_view kept = input.substr(2, little_endian(length, 0, 2));
    const Bytes frame(kept.begin(), kept.end());  // a copy, so that its end is guarded
    input.remove_prefix(2 + kept.size());
    const std::optional<Datagram> datagram = frames.datagram_in(kLinkTypes[choice % 5], frame, 0);
    tracer.add({number + 1, static_cast<double>(number * number), false, datagram});
    if (datagram) read_as_live_does(datagram->payload);
  }
  const Traced traced = tracer.finish();
  if (traced.packets % 4 == 2)  // the reports take far longer than the reading
    require_plain(trace_text(traced) + trace_json(traced) + trace_html(traced));
  require_plain(explainer.text(traced));
}

const ParserTarget kPacketsTarget("packets", packets);

}  // namespace
}  // namespace posewire::suite
