#include <filesystem>

#include "bench.hpp"
#include "support/output_file.hpp"
#include "tests/made_capture.hpp"
#include "trace/tracer.hpp"

namespace posewire::suite {
namespace {

// Ten characters at 30 Hz, with nothing but the game in the file.
std::function<void()> capture_of(const std::string& path, int minutes) {
  return [=] {
    if (std::filesystem::exists(path)) return;
    write_file(bench_file("registry.txt"), made::kRegistry);
    OutputFile file(path);
    file.write(made::file_head({}));
    made::Packets packets;
    made::Connection connection(packets, made::types_of(made::kRegistry));
    made::Game game(connection, 10);
    for (int second = 0; second < 60 * minutes; ++second) {
      game.play(30, 5);
      file.write(made::file_body(packets, {}));
      packets.clear();
    }
    file.commit();
  };
}

void read_packets(const std::string& path) {
  CaptureFile file(path, open_bytes(path));
  while (file.next() != nullptr) continue;
}

void read_with_trace(const std::string& path) {
  if (trace_capture(path, made::types_of(made::kRegistry), {}).connections.empty())
    throw InputError("the trace found no connection");
}

const Benchmarks kTraceBenchmarks([] {
  const std::string registry = bench_file("registry.txt");
  const std::string once = bench_file("once.pcap");
  const std::string tenfold = bench_file("tenfold.pcap");
  add_program("trace", 3, {"trace", once, "--registry", registry}, 0, capture_of(once, 6));
  add_program("trace, 10x", 3, {"trace", tenfold, "--registry", registry}, 0,
              capture_of(tenfold, 60));
  const auto add_speed = [&](const std::string& name, void (*read)(const std::string&)) {
    const auto work = [=](Figures& result) {
      read(tenfold);
      result.items = static_cast<double>(std::filesystem::file_size(tenfold)) / 1e6;
    };
    add_timed(name, 3, work, capture_of(tenfold, 60));
  };
  add_speed("trace, MB", read_with_trace);
  add_speed("its packets alone, MB", read_packets);
  add_ratio("trace, 10x", "trace", "at most 11, in the same memory");
  add_ratio("trace, MB", "its packets alone, MB", "none; the first is to reach 100 MB a second");
});

}  // namespace
}  // namespace posewire::suite
