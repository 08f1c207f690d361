#include "harness/journal.hpp"

#include "harness/byte_draw.hpp"
#include "judges/describe.hpp"
#include "platform/fork.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {

constexpr std::size_t kInputsInABatch = 1024;

void SharedText::add(std::string_view more) {
  if (more.size() > data.size() - size) size = 0;
  if (more.size() <= data.size()) size += more.copy(&data[size], more.size());
}

std::vector<std::string> Journal::last_inputs() const {
  const std::size_t newer = (runs - 1) / kInputsInABatch % 2;
  const std::string both = inputs[1 - newer].text() + inputs[newer].text();
  std::vector<std::string> all;
  for (ByteDraw draw(both); !draw.empty();) {
    const Bytes input = draw.bytes(draw.word());
    all.emplace_back(input.begin(), input.end());
  }
  return all;
}

void open_journal() { journal = static_cast<Journal*>(map_shared(sizeof(Journal))); }

void note_input(std::string_view input) {
  if (journal == nullptr) return;
  SharedText& batch = journal->inputs[journal->runs / kInputsInABatch % 2];
  if (journal->runs++ % kInputsInABatch == 0 || batch.size + 4 + input.size() > batch.data.size())
    batch.size = 0;
  std::array<char, 4> length{};
  for (std::size_t i = 0; i < length.size(); ++i)
    length[i] = static_cast<char>(input.size() >> 8 * i);
  batch.add({length.data(), length.size()});
  batch.add(input);
}

void start_noting_requests() {
  notes_requests = journal != nullptr;
  if (notes_requests) journal->requests.size = journal->where.size = 0;
}

void note_request(const Request& request) {
  if (!notes_requests) return;
  static std::int64_t id = 0;
  journal->requests.add(request_json(request, ++id) + '\n');
  journal->where.set(describe(request));
}

}  // namespace posewire::suite
