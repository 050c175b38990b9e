#include "cli/diff_output.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc::cli {

namespace {

bool is_command(const lint::Change& change) { return change.kind == lint::Change::Kind::command; }

std::string subject_of(const lint::Change& change) {
  std::string command = shell_join(change.argv);
  if (is_command(change)) return command;
  const std::string during = command.empty() ? "" : ", during " + command;
  return format_text("{} {}{}", name_of(change.kind), change.subject, during);
}

}  // namespace

std::string to_text(const lint::Difference& difference) {
  std::string text;
  for (const lint::Change& change : difference.changes) {
    text += printable(format_text("{:<9}{}: {} -> {}", change.is_looser ? "looser" : "stricter",
                                  subject_of(change), change.old_value, change.new_value)) +
            "\n";
  }
  for (const std::string& doubt : difference.undecided)
    text += "unsure   " + printable(doubt) + "\n";
  return text.empty() ? "same: nothing is decided differently\n" : text;
}

std::string to_json_line(const lint::Difference& difference) {
  Json out = {{"same", difference.is_same()},
              {"changes", Json::array()},
              {"other_changes", Json::array()},
              {"undecided", difference.undecided}};
  for (const lint::Change& change : difference.changes) {
    Json entry = is_command(change) ? Json{{"argv", change.argv}}
                                    : Json{{"kind", name_of(change.kind)},
                                           {"subject", change.subject},
                                           {"during", change.argv}};
    entry.update(
        {{"old", change.old_value}, {"new", change.new_value}, {"looser", change.is_looser}});
    out[is_command(change) ? "changes" : "other_changes"].push_back(std::move(entry));
  }
  return dump_json(out) + "\n";
}

}  // namespace vaultc::cli
