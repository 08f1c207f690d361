
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "judges/chapters.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

Rule rule_for_id(std::string_view name, TypeId expected, TypeId got) {
  if (expected == 1 && got == 0) return "IDN-5";
  const bool ascii = std::all_of(name.begin(), name.end(), [](char c) { return (c & 0x80) == 0; });
  return ascii ? Rule("IDN-3") : Rule("IDN-4");
}

Message wrong_hash(const Request& request, const std::string& what, Word expected, Word got) {
  return {describe(request),
          {difference(what, hex_word(expected), hex_word(got))},
          {{what, 32, expected, got}}};
}

void judge_id(const Request& request, std::string_view name, TypeId expected, TypeId got,
              Judgement& judgement) {
  judgement.cover({"IDN-3", rule_for_id(name, expected, 0)});
  if (got == expected) return;
  judgement.fail(rule_for_id(name, expected, got), wrong_hash(request, "TypeId", expected, got));
}

// False if an id is missing. That is a fault of the name or the hash, not of the registry.
bool has_every_id(const Answered<op::Manifest>& answered, Judgement& judgement) {
  const std::vector<Word>& ids = answered.got->type_ids;
  std::multiset<TypeId> unclaimed(ids.begin(), ids.end());
  for (const TypeEntry& type : answered.request.types) {
    const std::string name = type.widths ? type_name(table_of(*type.widths)) : type.name;
    const TypeId id = type_id(to_utf16(name));
    if (const auto found = unclaimed.find(id); found != unclaimed.end()) {
      unclaimed.erase(found);
      continue;
    }
    judgement.fail(
        rule_for_id(name, id, unclaimed.contains(0) ? 0 : 1),
        {describe(answered.request),
         {fmt::format("`type_ids` lacks {}, the id of {}", hex_word(id), in_quotes(name))}});
    return false;
  }
  return true;
}

}  // namespace

void judge_name_and_id(const Answered<op::Table>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  const bool is_full = expected->type_name == kBareName;
  judgement.cover("IDN-1");
  judgement.cover_if(!is_full, "IDN-2");
  if (got->type_name != expected->type_name) {
    judgement.fail(
        is_full || !got->type_name.starts_with(kBareName) ? Rule("IDN-1") : Rule("IDN-2"),
        {describe(request),
         {"type name   expected " + in_quotes(expected->type_name),
          "                 got " + in_quotes(got->type_name)}});
    if (got->type_id == type_id(to_utf16(got->type_name))) return;  // one mistake, not two
  }
  judge_id(request, expected->type_name, expected->type_id, got->type_id, judgement);
}

void judge_answer(const Answered<op::TypeId>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!both_accept(answered, rule_for_id(request.name, 0, 0), judgement)) return;
  judge_id(request, request.name, expected->type_id, got->type_id, judgement);
}

void judge_answer(const Answered<op::Manifest>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  judgement.cover("IDN-7");
  if (!expected.ok() && got.ok()) {
    // With a hash of its own, the codec may see no collision.
    const std::set<TypeId> distinct(got->type_ids.begin(), got->type_ids.end());
    if (distinct.size() == request.types.size() && !has_every_id(answered, judgement)) return;
  }
  // With names and a hash of its own, it may also see one where there is none.
  const Rule refused = !expected.ok()          ? Rule("IDN-7")
                       : request.types.empty() ? Rule("IDN-9")
                                               : Rule("IDN-6");
  if (!both_accept(answered, refused, judgement)) return;
  if (got->type_ids.size() != request.types.size()) {
    judgement.fail("PRO-1",
                   message_for_miscount(request, request.types.size(), got->type_ids.size()));
    return;
  }
  if (!has_every_id(answered, judgement)) return;

  judgement.cover_if(request.types.size() > 1, "IDN-6");
  const auto [right, wrong] =
      std::mismatch(expected->type_ids.begin(), expected->type_ids.end(), got->type_ids.begin());
  if (right != expected->type_ids.end()) {
    const std::string what = fmt::format("id at wire index {}", right - expected->type_ids.begin());
    judgement.fail("IDN-6", wrong_hash(request, what, *right, *wrong));
    return;
  }
  const Rule rule = request.types.empty() || expected->hash == 0 ? Rule("IDN-9") : Rule("IDN-8");
  judgement.cover(rule);
  if (got->hash != expected->hash) {
    judgement.fail(rule, wrong_hash(request, "ManifestHash", expected->hash, got->hash));
  }
}

}  // namespace posewire::suite
