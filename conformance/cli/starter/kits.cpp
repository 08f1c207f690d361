#include "starter/kits.hpp"

namespace posewire::suite {
namespace {

Kit c_kit() {
  return {
      .language = "c",
      .needs = "a C99 compiler and make",
      .shared = {{"starter/Makefile", "Makefile"}, {"include/posewire/", "posewire/"}},
      .starter = {"codec.c", {{"starter/codec.c", "codec.c"}}},
      .hook = {"codec.c", {{"starter/hook.c", "codec.c"}}},
      .example = {"plugin.c", {{"example/", ""}}},
      .commands = {"make", "posewire check --plugin ./libcodec.so"},
      .windows_commands = {"cl /LD /O2 /std:c11 /fp:strict /I. /Fecodec.dll *.c",
                           "posewire check --plugin codec.dll"},
      .advice =
          "With MinGW, build with `gcc -O2 -ffp-contract=off -shared -I. -o codec.dll *.c`.\n"
          "`posewire/codec.h` has the functions' signatures, and what the host promises them.\n"};
}

Kit csharp_kit() {
  return {
      .language = "csharp",
      .needs = "the .NET SDK, version 8 or later",
      .shared = {{"Adapter.cs", "Adapter.cs"},
                 {"IPoseCodec.cs", "IPoseCodec.cs"},
                 {"starter/Adapter.csproj", "Adapter.csproj"}},
      .starter = {"Codec.cs", {{"starter/Codec.cs", "Codec.cs"}}},
      .hook = {"Codec.cs", {{"hook/", ""}}},
      .example = {"ExampleCodec.cs", {{"example/", ""}}},
      .commands = {"dotnet build -c Release -o out", "posewire check -- dotnet out/Adapter.dll"},
      .advice =
          "`dotnet build -c Unity` compiles the same files as Unity does: C# 9 on .NET Standard "
          "2.1.\nFor the `exact` level under Mono, cast every intermediate result to `float`.\n"
          "Where standard output is a log: `posewire check --socket -- dotnet out/Adapter.dll "
          "--port {port}`.\n"};
}

Kit python_kit() {
  return {.language = "python",
          .needs = "Python 3.9 or later",
          .shared = {{"posewire_adapter.py", "posewire_adapter.py"}},
          .starter = {"adapter.py", {{"starter_adapter.py", "adapter.py"}}},
          .hook = {"adapter.py", {{"hook_adapter.py", "adapter.py"}}},
          .example = {"adapter.py",
                      {{"example_adapter.py", "adapter.py"},
                       {"example_codec.py", "example_codec.py"},
                       {"example_connection.py", "example_connection.py"}}},
          .commands = {"posewire check -- python3 adapter.py"},
          .windows_commands = {"posewire check -- python adapter.py"},
          .advice = "`print` in an operation goes to standard error, so you can log freely.\n"};
}

Kit rust_kit() {
  return {
      .language = "rust",
      .needs = "Cargo, and no other crates",
      .shared = {{"Cargo.toml", "Cargo.toml"},
                 {"src/", "src/"},
                 {"posewire-kit/", "posewire-kit/"},
                 {"posewire-kit/src/", "posewire-kit/src/"}},
      .starter = {"src/lib.rs", {{"starter/", "src/"}}},
      .hook = {"src/lib.rs", {{"hook/", "src/"}}},
      .example = {"src/lib.rs", {{"example/", "src/"}}},
      .commands = {"cargo build --release", "posewire check -- target/release/adapter"},
      .windows_commands = {"cargo build --release", "posewire check -- target/release/adapter.exe"},
      .advice =
          "The same build makes a plugin: `posewire check --plugin target/release/libcodec.so`\n"
          "(`libcodec.dylib` on macOS, `codec.dll` on Windows). Log with `eprintln!`, since "
          "standard\noutput carries the replies.\n"};
}

Kit typescript_kit() {
  return {
      .language = "typescript",
      .needs = "Node 20 or later; npm fetches only the compiler and Node's types",
      .shared = {{"package.json", "package.json"},
                 {"tsconfig.json", "tsconfig.json"},
                 {"src/", "src/"},
                 {"src/posewire/", "src/posewire/"}},
      .starter = {"src/codec.ts", {{"starter/", "src/"}}},
      .hook = {"src/codec.ts", {{"hook/", "src/"}}},
      .example = {"src/codec.ts", {{"example/", "src/"}}},
      .commands = {"npm install", "npm run build", "posewire check -- node out/adapter.js"},
      .advice =
          "- Round the result of every binary32 operation with `Math.fround`.\n"
          "- Multiply words with `Math.imul`: `*` loses the low bits of a hash.\n"
          "- End work on a word with `>>> 0`: the other bitwise operators give signed numbers.\n"
          "- Sort numbers with `(a, b) => a - b`: a bare `sort()` compares them as text.\n"};
}

}  // namespace

const std::vector<Kit>& kits() {
  static const std::vector<Kit> all = {c_kit(), csharp_kit(), python_kit(), rust_kit(),
                                       typescript_kit()};
  return all;
}

}  // namespace posewire::suite
