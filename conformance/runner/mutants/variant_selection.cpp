#include <algorithm>

#include "mutants/variant_codec.hpp"

namespace posewire::suite {

Reply VariantCodec::mistaken(const op::Capture& request) {
  const auto joints = static_cast<int>(request.rig.size());
  const auto is_missing = [&](int joint) { return joint < 0 || joint >= joints; };
  std::vector<int> selection = request.selection;
  if (has("sorted-selection")) std::sort(selection.begin(), selection.end());
  if (has("missing-joints-dropped")) std::erase_if(selection, is_missing);

  const auto used = static_cast<int>(std::min<std::size_t>(selection.size(), kSlots));
  Pose pose{static_cast<std::uint8_t>(has("count-uncapped") ? selection.size() : used)};
  if (has("unused-slots-identity")) pose.packed.fill(pack_one(kIdentity));
  for (int slot = 0; slot < used; ++slot) {
    int joint = has("slot-is-joint") ? slot : selection[slot];
    if (has("joint-index-16-bit")) joint = static_cast<std::int16_t>(joint);
    if (has("negative-index-wraps") && joint < 0) joint += joints;
    if (!is_missing(joint)) {
      pose.packed[slot] = pack_one(to_floats(request.rig[joint]));
    } else {
      pose.packed[slot] = has("missing-joint-zero") ? 0 : pack_one(kIdentity);
    }
  }
  return op::Capture::Result{pose};
}

Reply VariantCodec::mistaken(const op::Apply& request) {
  std::vector<int> selection = request.selection;
  if (has("sorted-selection")) std::sort(selection.begin(), selection.end());
  const std::size_t limit = has("mismatch-after-clamp") ? kSlots : SIZE_MAX;
  op::Apply::Result reply{.rig = request.rig,
                          .mismatch = std::min<std::size_t>(request.pose.count, limit) !=
                                      std::min(selection.size(), limit)};
  if (has("mismatch-skips-apply") && reply.mismatch) return reply;
  for (QuaternionBits& joint : reply.rig) {
    if (has("apply-normalises-rig")) joint = to_bits(normalise(to_floats(joint)));
    for (Word& bits : joint)
      bits |= has("apply-quiets-nans") && (bits & 0x7FFFFFFF) > 0x7F800000 ? 0x400000 : 0;
    if (has("apply-resets-others")) joint = to_bits(kIdentity);
  }

  const auto joints = static_cast<int>(reply.rig.size());
  const std::size_t count = has("apply-ignores-count") ? kSlots : request.pose.count;
  const auto used = static_cast<int>(std::min<std::size_t>({selection.size(), count, kSlots}));
  for (int i = 0; i < used; ++i) {
    const int slot = has("first-slot-wins") ? used - 1 - i : i;
    int joint = has("slot-is-joint") ? slot : selection[slot];
    if (has("negative-index-wraps") && joint < 0) joint += joints;
    if (joint < 0 || joint >= joints) continue;
    const Word word = request.pose.packed[slot];
    if (!has("apply-skips-still-joints") || pack_one(to_floats(reply.rig[joint])) != word)
      reply.rig[joint] = to_bits(unpack_one(word));
  }
  return reply;
}

}  // namespace posewire::suite
