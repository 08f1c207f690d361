// vectors/sweeps.json: the reference's digest of each block of inputs.
#pragma once

#include <functional>
#include <optional>

#include "vectors/files.hpp"

namespace posewire::suite {

inline constexpr std::string_view kSweepsName = "sweeps.json";
inline constexpr std::string_view kSweepManifestName = "sweeps.xxh";

// From the copy that is built into the program. Nothing unless `sweep` is one whole block.
std::optional<std::uint64_t> committed_digest(const op::Sweep& sweep);
// The reference's answer, from that copy if it is there.
Reply expected_answer(const Request& request);

// The file and its manifest: as built in, or computed afresh, which takes minutes.
std::vector<VectorFile> committed_sweep_files();
std::vector<VectorFile> computed_sweep_files(int jobs,
                                             const std::function<void(double)>& on_progress);

}  // namespace posewire::suite
