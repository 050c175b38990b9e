#include "engine/log/summary.hpp"

#include "access/lattice.hpp"
#include "base/text.hpp"
#include "lint/secrets.hpp"

namespace vaultc::engine {
namespace {

std::size_t mixed_hash(std::size_t hash, std::string_view text) {
  constexpr std::size_t multiplier = 31;
  return hash * multiplier + std::hash<std::string_view>()(text);
}

}  // namespace

bool RepeatedDecisions::is_repeat(const LogRecord& record) {
  // Those of a hook that does not confine are never repeated.
  constexpr std::size_t most_awaited = 1000;
  if (record.kind != EventKind::decision || record.session.empty()) return false;
  const bool is_hooks = record.source.starts_with("hook");
  if (!is_hooks && awaited_.empty()) return false;
  const bool is_forbidden = record.decided() == access::Decision::forbidden;
  const std::size_t key = mixed_hash(mixed_hash(mixed_hash(0, record.session), record.command),
                                     is_forbidden ? record.decision : std::string_view());
  if (!is_hooks) return awaited_.erase(key) > 0;
  if (awaited_.size() == most_awaited) awaited_.clear();
  if (!is_forbidden) awaited_.insert(key);
  return false;
}

void Tally::add(EventKind kind, const std::string& subject) {
  const std::size_t key = mixed_hash(static_cast<std::size_t>(kind), subject);
  if (const auto known = rows_.find(key); known != rows_.end()) {
    ++known->second.count;
  } else if (rows_.size() < most_subjects) {
    rows_.emplace(
        key, Row{.kind = kind, .subject = shorten(lint::with_secrets_masked(subject)), .count = 1});
  }
}

std::vector<Tally::Row> Tally::commonest(std::size_t count) const {
  std::vector<Row> rows;
  rows.reserve(rows_.size());
  for (const auto& [key, row] : rows_) rows.push_back(row);
  std::ranges::sort(rows, [](const Row& a, const Row& b) {
    return std::tie(b.count, a.kind, a.subject) < std::tie(a.count, b.kind, b.subject);
  });
  rows.resize(std::min(count, rows.size()));
  return rows;
}

void LogSummary::add(const LogRecord& record) {
  ++events;
  ++by_kind[static_cast<std::size_t>(record.kind)];
  if (first_time.empty() || (!record.time.empty() && record.time < first_time))
    first_time = record.time;
  if (record.time > last_time) last_time = record.time;
  if (repeats.is_repeat(record)) return;

  if (record.kind == EventKind::decision) {
    const std::optional<access::Decision> decision = record.decided();
    if (!decision) ++left_to_agent;
    if (decision == access::Decision::allow) ++allowed;
    if (decision == access::Decision::prompt) ++asked;
    if (decision == access::Decision::forbidden) ++forbidden;
  }
  if (record.kind == EventKind::approval) ++(record.is_declined() ? declined : approved);
  if (record.kind == EventKind::exit && record.status != 0) ++failed;
  if (record.kind == EventKind::connection) reached.add(record.kind, record.subject);
  if (!record.is_refusal() || record.kind == EventKind::omitted) return;
  if (spelling_of(record.kind).is_refusal) {
    refused.add(record.kind, record.subject);
  } else if (record.subject.empty() && record.rule.empty()) {
    // A host or a program that was declined has a refusal of its own.
    refused.add(EventKind::decision, record.command);
  }
}

}  // namespace vaultc::engine
