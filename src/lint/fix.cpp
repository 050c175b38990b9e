#include "lint/fix.hpp"

#include <map>

#include "base/text.hpp"
#include "host/files.hpp"
#include "lint/diff.hpp"

namespace vaultc::lint {
namespace {

using Cuts = std::map<std::size_t, std::size_t>;  // from and to

// Each trial loads and compares the whole policy. Past this many, what is left stays a finding.
constexpr std::size_t trial_limit = 64;

std::unique_ptr<load::Loader> load_quietly(const std::string& name, std::string text) {
  return load::load_text(name, std::move(text), {.print = load::print_nothing});
}

// For a call that has its lines to itself, at the top level. A comment after it stays.
void add_cut(Cuts& cuts, const Span& call) {
  const std::string_view text = call.source->text();
  const std::size_t line_end = std::min(text.find('\n', call.end), text.size() - 1) + 1;
  const std::string_view after = trim(text.substr(call.end, line_end - call.end));
  if (call.source->position(call.begin).column != 1 || contains(call.text(), '#') ||
      !(after.empty() || after.starts_with('#')))
    return;
  cuts[call.begin] =
      after.empty() ? line_end : static_cast<std::size_t>(after.data() - text.data());
}

std::string without(std::string_view text, const Cuts& cuts) {
  std::string rest;
  std::size_t at = 0;
  for (const auto& [from, to] : cuts) {
    rest += text.substr(at, from - at);
    at = to;
  }
  return rest.append(text.substr(at));
}

bool decides_the_same(const load::Loader& original, const std::string& name, std::string text,
                      const Settings& settings) {
  try {
    return diff(original.policy(), load_quietly(name, std::move(text))->policy(), settings.context)
        .is_same();
  } catch (const Error&) {
    return false;
  }
}

// Keeps in `accepted` as many of `cuts` as are safe, halving where the whole is not.
void accept_safe(Cuts& accepted, const Cuts& cuts, std::size_t& trials_left,
                 const std::function<bool(const Cuts&)>& is_safe) {
  if (trials_left == 0) return;
  --trials_left;
  Cuts trial = accepted;
  trial.insert(cuts.begin(), cuts.end());
  if (is_safe(trial)) {
    accepted = std::move(trial);
  } else if (cuts.size() > 1) {
    const auto middle = std::next(cuts.begin(), std::ssize(cuts) / 2);
    accept_safe(accepted, {cuts.begin(), middle}, trials_left, is_safe);
    accept_safe(accepted, {middle, cuts.end()}, trials_left, is_safe);
  }
}

// Makes one round of edits to `text`, and gives how many.
std::size_t fix_text(const std::string& name, std::string& text, const Settings& settings,
                     std::size_t& trials_left) {
  std::unique_ptr<load::Loader> loader;
  try {
    loader = load_quietly(name, text);
  } catch (const Error&) {
    return 0;  // `lint` reports it
  }
  Cuts cuts;
  for (const Finding& finding : lint_loaded(*loader, settings)) {
    if (finding.removable.source == loader->policy().sources.front().get())
      add_cut(cuts, finding.removable);
  }
  Cuts accepted;
  if (!cuts.empty())
    accept_safe(accepted, cuts, trials_left, [&](const Cuts& trial) {
      return decides_the_same(*loader, name, without(text, trial), settings);
    });
  text = without(text, accepted);
  return accepted.size();
}

}  // namespace

std::size_t fix_file(const std::string& name, const Settings& settings) {
  std::string text = host::read_file(name, load::source_size_limit);
  std::size_t total = 0;
  std::size_t trials_left = trial_limit;
  while (const std::size_t count = fix_text(name, text, settings, trials_left)) total += count;
  if (total > 0) host::replace_file(name, text);
  return total;
}

}  // namespace vaultc::lint
