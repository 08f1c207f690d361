#include <fmt/format.h>

#include <filesystem>

#include "cases/asking.hpp"
#include "cli/options.hpp"
#include "golden/coverage.hpp"
#include "golden/sweep_digests.hpp"
#include "golden/verify.hpp"
#include "platform/console.hpp"
#include "platform/interrupts.hpp"
#include "platform/programs.hpp"
#include "protocol/to_json.hpp"
#include "support/escape.hpp"
#include "support/progress.hpp"

namespace posewire::suite {
namespace {

struct VectorsArguments {
  std::optional<std::string> given_folder;
  CodecOptions codec;
  bool exhaustive = false;
  std::optional<std::int64_t> jobs;
  Outputs outputs;

  std::string folder() const { return given_folder.value_or("vectors"); }
};

std::vector<VectorFile> computed_sweeps(const VectorsArguments& arguments) {
  Progress progress(errors_go_to_terminal());
  return computed_sweep_files(static_cast<int>(arguments.jobs.value_or(processor_count())),
                              [&](double share) { progress.show(share); });
}

int generate(VectorsArguments& arguments) {
  catch_interrupts();
  create_folder(arguments.folder());
  std::vector<VectorFile> files = committed_sweep_files();
  for (VectorFile& file : vector_files()) files.push_back(std::move(file));
  files.push_back(vector_schema());
  std::vector<OutputFile*> outputs;
  outputs.reserve(files.size());
  for (const VectorFile& file : files)
    outputs.push_back(
        arguments.outputs.open(arguments.folder() + '/' + file.name, {}, OutputKind::vectors));
  if (arguments.exhaustive) std::ranges::copy(computed_sweeps(arguments), files.begin());
  for (std::size_t i = 0; i < files.size(); ++i) outputs[i]->write(files[i].content);
  arguments.outputs.commit();
  for (const std::string& line : stray_vector_files(arguments.folder()))
    fmt::print(stderr, "posewire: warning: {}\n", line);
  print(fmt::format("Wrote {} in {} to {}\n", counted(golden_vectors().cases().size(), "case"),
                    counted(files.size(), "file"), printable(arguments.folder())));
  return 0;
}

int verify(const VectorsArguments& arguments) {
  const std::filesystem::path folder = arguments.folder();
  std::error_code error;
  if (!std::filesystem::is_directory(folder, error))
    throw InputError(in_quotes(arguments.folder()) + " is not a folder");
  std::vector<std::string> lines = vector_differences(folder.string(), vector_files());
  const bool has_sweeps = std::filesystem::exists(folder / kSweepsName, error) ||
                          std::filesystem::exists(folder / kSweepManifestName, error);
  std::vector<std::string> cure = {"posewire", "vectors", "generate"};
  if (arguments.given_folder) cure.push_back(arguments.folder());
  if (arguments.exhaustive || has_sweeps) {
    const std::vector<std::string> in_sweeps =
        vector_differences(folder.string(), arguments.exhaustive ? computed_sweeps(arguments)
                                                                 : committed_sweep_files());
    lines.insert(lines.end(), in_sweeps.begin(), in_sweeps.end());
  }
  if (has_stale_schema(folder.string()))
    lines.push_back(vector_schema().name + ": is not this release's");
  if (!lines.empty()) lines.push_back("To write them afresh: " + shell_command(cure));
  for (std::string& line : stray_vector_files(folder.string())) lines.push_back(std::move(line));
  if (!lines.empty()) {
    print(join(lines, "\n") + '\n');
    return 1;
  }
  print(fmt::format("All {} are up to date. The sweep digests {}.\n",
                    counted(golden_vectors().cases().size(), "case"),
                    arguments.exhaustive ? "were recomputed, and agree"
                    : has_sweeps         ? "equal this program's copy"
                                         : "are not there"));
  return 0;
}

int print_requests(const VectorsArguments& arguments) {
  const std::deque<VectorCase> read =
      arguments.given_folder ? read_vector_cases(arguments.folder()) : std::deque<VectorCase>();
  OutputFile output("-");
  const std::deque<VectorCase>& cases = arguments.given_folder ? read : golden_vectors().cases();
  const Scope scope(Level::exact, {}, arguments.codec.role(), arguments.codec.layout());
  // Nobody knows which operations the codec offers, so a decoder gets each case in every form.
  OpSet all;
  for (const Op op : Op::all()) all[op.index()] = op.serves(scope.role());
  std::vector<NamedRequest> others;
  std::int64_t id = 0;
  for (const VectorCase& each : cases) {
    std::vector<NamedRequest> forms;
    Asking(scope, OpSet().set(each.request.op().index()) & all, kDefaultBudget)
        .add(each.id, each.request, forms);
    ++id;
    if (!forms.empty()) output.write(request_json(forms[0].request, id) + '\n');
    const OpSet receivers = OpSet().set(Op("receive").index()).set(Op("mixed_receive").index());
    if (scope.role() == Role::decoder)
      Asking(scope, OpSet(receivers).reset(each.request.op().index()), kDefaultBudget)
          .add(each.id, each.request, others);
  }
  for (const NamedRequest& each : others) output.write(request_json(each.request, ++id) + '\n');
  output.commit();
  return 0;
}

int print_coverage(const VectorsArguments& arguments) {
  const Coverage coverage = coverage_of(read_vector_cases(arguments.folder()));
  print(coverage.markdown);
  for (const std::string& cell : coverage.empty_cells)
    fmt::print(stderr, "posewire: no case for {}\n", cell);
  return coverage.empty_cells.empty() ? 0 : 1;
}

}  // namespace

void add_vectors_command(Command& program) {
  Command vectors = program.subcommand(
      "vectors", "Write, verify or print the golden vectors",
      "  posewire vectors generate my-port/vectors\n  posewire vectors requests > requests.jsonl");
  vectors.require_subcommand();
  const auto arguments = std::make_shared<VectorsArguments>();
  const auto add = [&](const std::string& name, const char* summary, const char* folder_help,
                       const std::function<int(VectorsArguments&)>& action) {
    Command command = vectors.subcommand(name, summary, "  posewire vectors " + name);
    command.text("DIR", "", arguments->given_folder, folder_help);
    command.action([arguments, action] { return action(*arguments); });
    return command;
  };
  Command writer =
      add("generate", "Write the vector files", "Where to write them (vectors)", generate);
  arguments->outputs.add_to(writer);
  for (Command command :
       {writer, add("verify", "Name each file and case that is stale, edited or missing",
                    "Where they are (vectors)", verify)}) {
    command.flag("--exhaustive", arguments->exhaustive,
                 "Compute the sweep digests afresh, which takes minutes");
    command.integer("--jobs", 1, 1024, arguments->jobs,
                    "Threads for that (one for each processor)");
  }
  Command requests = add("requests", "Print the bare requests, to be answered offline",
                         "Take them from these files, not from the program", print_requests);
  arguments->codec.add_to(requests);
  add("coverage", "Print what the files cover, as Markdown", "Where they are (vectors)",
      print_coverage);
}

}  // namespace posewire::suite
