#include "platform/windows/command_line.hpp"

#include <algorithm>
#include <cwctype>
#include <stdexcept>
#include <string_view>

#include "platform/files.hpp"
#include "platform/programs.hpp"
#include "platform/windows/win32.hpp"

namespace posewire::suite {
namespace {

// Backslashes are doubled in front of a quote, and nowhere else. `quote` is how one is escaped.
std::wstring in_double_quotes(const std::wstring& word, std::wstring_view quote) {
  std::wstring out = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t c : word) {
    if (c == L'"') {
      out.append(backslashes, L'\\').append(quote);
    } else {
      out += c;
    }
    backslashes = c == L'\\' ? backslashes + 1 : 0;
  }
  return out.append(backslashes, L'\\') + L'"';
}

std::wstring for_a_program(const std::wstring& word) {
  const bool plain = !word.empty() && word.find_first_of(L" \t\n\v\"") == std::wstring::npos;
  return plain ? word : in_double_quotes(word, L"\\\"");
}

// In quotes, cmd.exe takes all but % as text. It does not know \", so a quote is doubled.
std::wstring for_a_batch_file(const std::wstring& word) {
  if (word.find_first_of(L"\r\n") != std::wstring::npos)
    throw std::invalid_argument("a .cmd or .bat file cannot be given a line break");
  const bool plain = !word.empty() && std::all_of(word.begin(), word.end(), [](wchar_t c) {
    return (c < 0x80 && std::iswalnum(c) != 0) ||
           std::wstring_view(L"-_.:/\\").find(c) != std::wstring_view::npos;
  });
  if (plain) return word;
  // Nothing escapes a % here, but an empty slice of a variable keeps it from starting a name.
  std::wstring out;
  for (const wchar_t c : in_double_quotes(word, L"\"\""))
    out += c == L'%' ? L"%%cd:~,%" : std::wstring(1, c);
  return out;
}

}  // namespace

CommandLine command_line_for(const std::vector<std::string>& command) {
  std::filesystem::path program = find_program(command.at(0));
  if (std::error_code error; !program.has_parent_path() || !std::filesystem::exists(program, error))
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
  // In full, so that no dot or space at its end can hide what kind of file it is.
  program = std::filesystem::absolute(program).make_preferred();
  const bool batch =
      is_same_name(program.extension(), L".cmd") || is_same_name(program.extension(), L".bat");
  const auto quote = batch ? for_a_batch_file : for_a_program;
  std::wstring line = quote(program.native());
  for (std::size_t i = 1; i < command.size(); ++i) line += L' ' + quote(wide(command[i]));
  if (!batch) return {program, line};
  // With /q, no command is echoed among the replies.
  return {text_from(GetSystemDirectoryW) + L"\\cmd.exe",
          L"cmd.exe /d /q /e:on /v:off /s /c \"" + line + L'"'};
}

}  // namespace posewire::suite
