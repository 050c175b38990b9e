#include "plan/limit_events.hpp"

#include "base/format.hpp"
#include "base/sizes.hpp"

namespace vaultc::plan {
namespace {

std::string what_befell(const LimitReached& reached) {
  const std::uint64_t most = reached.bound.most;
  switch (reached.bound.resource) {
    case access::Resource::memory:
      return reached.seen ? format_text("ended the command, which held {} of memory, more than {}",
                                        rounded_size(*reached.seen), rounded_size(most))
                          : format_text("ended the command, which needed more than {} of memory",
                                        rounded_size(most));
    case access::Resource::processes:
      return reached.seen
                 ? format_text("ended the command, which had {} processes, more than {}",
                               *reached.seen, most)
                 : format_text("ended the command, which wanted more than {} processes and threads",
                               most);
    case access::Resource::seconds:
      return format_text("ended the command after {} second{}", most, most == 1 ? "" : "s");
  }
  return {};
}

}  // namespace

std::string text_of(const LimitReached& reached) {
  const access::RuleInfo& rule = *reached.bound.rule;
  return format_text("{}: {} at {}", what_befell(reached), rule.summary, rule.place());
}

}  // namespace vaultc::plan
