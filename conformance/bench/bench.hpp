// What the benchmark's files share. docs/performance.md says what each figure means.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace posewire::suite {

struct Figures {
  double seconds = 0;  // the least of the repetitions, which is the least disturbed
  double items = 1;
  double megabytes = 0;
};

// Times `work`, which may fill in the items. `prepare` runs first, untimed.
void add_timed(const std::string& name, int repetitions, const std::function<void(Figures&)>& work,
               const std::function<void()>& prepare = {});
// Times posewire, which must exit with `status`, and notes the memory of its largest process.
void add_program(const std::string& name, int repetitions, std::vector<std::string> arguments,
                 int status = 0, const std::function<void()>& prepare = {});
// Prints the one's time for an item over the other's, if both ran.
void add_ratio(const std::string& slower, const std::string& faster, const std::string& target);

// A path in a folder that goes when the benchmark ends.
std::string bench_file(const std::string& name);

// Each file defines one of these, with a function that makes the calls above.
struct Benchmarks {
  explicit Benchmarks(void (*add_all)());
};

}  // namespace posewire::suite
