#include "golden/sweep_digests.hpp"

#include <map>
#include <mutex>

#include "adapter/from_json.hpp"
#include "judges/judge.hpp"
#include "platform/interrupts.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"
#include "support/embedded.hpp"
#include "support/jobs.hpp"

namespace posewire::suite {
namespace {

std::string_view committed_text() { return embedded("vectors/sweeps.json"); }

std::vector<VectorFile> with_manifest(VectorFile file) {
  std::vector<VectorFile> files = {std::move(file)};
  files.push_back(manifest_of(kSweepManifestName, files));
  return files;
}

}  // namespace

std::optional<std::uint64_t> committed_digest(const op::Sweep& sweep) {
  static const auto digests = [] {
    std::map<std::string, std::pair<Word, std::uint64_t>> by_id;
    JsonParser parser;
    for (const JsonValue& each : parser.parse(committed_text())["cases"].items()) {
      const op::Sweep block = *read_request(each["request"]).value().as<op::Sweep>();
      by_id[sweep_id(block)] = {block.count,
                                read_reply(each["reply"], Op("sweep")).of<op::Sweep>().xxh3.value};
    }
    return by_id;
  }();
  const auto found = digests.find(sweep_id(sweep));
  if (found == digests.end() || found->second.first != sweep.count) return std::nullopt;
  return found->second.second;
}

Reply expected_answer(const Request& request) {
  const auto* sweep = request.as<op::Sweep>();
  const std::optional<std::uint64_t> digest =
      sweep == nullptr ? std::nullopt : committed_digest(*sweep);
  return digest ? op::Sweep::Result{{*digest}} : reference_answer(request);
}

std::vector<VectorFile> committed_sweep_files() {
  return with_manifest({std::string(kSweepsName), std::string(committed_text())});
}

std::vector<VectorFile> computed_sweep_files(int jobs,
                                             const std::function<void(double)>& on_progress) {
  std::vector<VectorCase> cases;
  for (const op::Sweep& block : sweep_blocks())
    cases.push_back({sweep_id(block), {rule_of(block)}, "every input of a block", {}, block, {}});
  std::mutex mutex;
  double done = 0;
  run_jobs(jobs, cases.size(), [&](const TakeItem& take) {
    while (const std::optional<std::size_t> item = take()) {
      throw_if_interrupted();
      cases[*item].reply = reference_answer(cases[*item].request);
      const std::lock_guard lock(mutex);
      on_progress(++done / static_cast<double>(cases.size()));
    }
  });
  std::vector<const VectorCase*> listed;
  listed.reserve(cases.size());
  for (const VectorCase& each : cases) listed.push_back(&each);
  return with_manifest(file_of_cases("sweeps", listed));
}

}  // namespace posewire::suite
