#include "protocol/table_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kForms =
    "a table is full, uniform:6, a list such as 10,10,8 or 10x4,8x4,6x16, a 24-character suffix, "
    "or a type name";

class TableText {
 public:
  explicit TableText(std::string_view typed) : typed_(typed) {}

  Table parse() const {
    const std::string lowered = lower(trim(with_plain_spaces(typed_)));
    std::string_view text = lowered;
    const bool named = text.starts_with(lower(kBareName));
    if (named) text.remove_prefix(kBareName.size());
    if (text == "full" || (named && text.empty()) || text == "[]") return Table::Full();
    if (text.starts_with("uniform"))
      return uniform(text.substr(std::string_view("uniform").size()));
    if (text.starts_with('[') && text.ends_with(']')) text = trim(text.substr(1, text.size() - 2));

    const bool like_a_suffix =
        text.size() > 4 && text.find_first_not_of("0123456789ab") == std::string_view::npos;
    const Result<Table> table = Table::For(named || like_a_suffix ? suffix(text) : list(text));
    if (!table)
      fail(table.error().field == "widths" ? table.error().reason
                                           : table.error().field + ": " + table.error().reason);
    return *table;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("bad table {}: {}", in_quotes(typed_), cause));
  }

  Table uniform(std::string_view rest) const {
    const std::vector<std::string_view> words = split(rest, ":() ");
    const std::optional<std::int64_t> width =
        words.size() == 1 ? parse_integer(words[0]) : std::nullopt;
    if (!width) fail(kForms);
    if (*width < Table::MinBits || *width > Table::MaxBits)
      fail(fmt::format("every slot: width {} is outside 4..10", *width));
    return *Table::Uniform(static_cast<int>(*width));
  }

  Widths suffix(std::string_view text) const {
    if (text.size() != kSlots)
      fail(fmt::format("a suffix has 24 characters, and this has {}", text.size()));
    const std::size_t slot = text.find_first_not_of("456789a");
    if (slot != std::string_view::npos) {
      fail(fmt::format("slot {}: {} is outside 4..10, which a suffix spells 4 to 9 and A", slot,
                       in_quotes(text.substr(slot, 1))));
    }
    return widths_from_suffix(text);
  }

  Widths list(std::string_view text) const {
    if (text.empty()) fail(kForms);
    Widths widths;
    while (!text.empty()) {
      const std::string_view between_commas = text.substr(0, text.find(','));
      text.remove_prefix(std::min(text.size(), between_commas.size() + 1));
      if (trim(between_commas).empty()) fail(fmt::format("slot {} has no width", widths.size()));
      const bool is_run = between_commas.find('x') != std::string_view::npos;
      for (const std::string_view item :
           is_run ? std::vector{between_commas} : split(between_commas, " \t"))
        add_item(item, widths);
    }
    return widths;
  }

  // WIDTH or WIDTHxSLOTS
  void add_item(std::string_view item, Widths& widths) const {
    const std::size_t times = item.find('x');
    const std::optional<std::int64_t> width = parse_integer(trim(item.substr(0, times)));
    const std::optional<std::int64_t> slots =
        times == std::string_view::npos ? 1 : parse_integer(trim(item.substr(times + 1)));
    if (!width || !slots || *slots < 1)
      fail(fmt::format("slot {}: {} is no width from 4..10; {}", widths.size(), in_quotes(item),
                       kForms));
    if (*width < Table::MinBits || *width > Table::MaxBits)
      fail(fmt::format("slot {}: width {} is outside 4..10", widths.size(), *width));
    if (*slots > kSlots - static_cast<int>(widths.size()))
      fail("it goes past slot 23; a table has 24 slots");
    widths.insert(widths.end(), static_cast<std::size_t>(*slots), static_cast<int>(*width));
  }

  std::string_view typed_;
};

}  // namespace

Table parse_table(std::string_view text) { return TableText(text).parse(); }

std::string spelling_of(const Table& table) {
  const Widths widths = widths_of(table);
  if (table == Table::Full()) return "full";
  return widths == Widths(kSlots, widths[0]) ? fmt::format("uniform:{}", widths[0])
                                             : describe(widths);
}

std::string describe(const Widths& widths) {
  std::vector<std::string> runs;
  for (auto start = widths.begin(); start != widths.end();) {
    const auto end = std::find_if(start, widths.end(), [&](int width) { return width != *start; });
    runs.push_back(end - start == 1 ? std::to_string(*start)
                                    : fmt::format("{}x{}", *start, end - start));
    start = end;
  }
  return widths.empty() ? "full" : excerpt(join(runs, ","));
}

Widths widths_from_suffix(std::string_view suffix) {
  Widths widths;
  for (const char c : suffix) widths.push_back(c == 'A' || c == 'a' ? 10 : c - '0');
  return widths;
}

std::vector<Table> standard_tables() {
  std::vector<Table> tables = {Table::Full(), parse_table("10x4,8x4,6x16")};
  for (int width = Table::MinBits; width < Table::MaxBits; ++width)
    tables.push_back(*Table::Uniform(width));
  return tables;
}

}  // namespace posewire::suite
