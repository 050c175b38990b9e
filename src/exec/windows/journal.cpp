#include "exec/windows/journal.hpp"

#include <cstdio>
#include <sstream>
#include <vector>

#include "exec/windows/acl.hpp"
#include "exec/windows/firewall.hpp"

namespace vaultc::win {
namespace {

// Then the SID, then a line for each step: "firewall", or a path.
constexpr std::string_view journal_header = "vaultc journal 1";

Handle hold(const std::filesystem::path& path, DWORD disposition) {
  return Handle(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE, nullptr,
                            disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
}

template <typename Work>
bool succeeds(Work work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "vault-exec: %s; a later start will try again\n", error.what());
    return false;
  }
}

std::vector<std::string> read_lines(const Handle& file) {
  std::string text(GetFileSize(file.get(), nullptr), '\0');
  DWORD size = 0;
  require(SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN) == 0 &&
              ReadFile(file.get(), text.data(), text.size(), &size, nullptr) != 0,
          "read a journal");
  // A line that was cut short is from before anything changed.
  std::istringstream stream(text.substr(0, text.rfind('\n') + 1));
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// Last step first, so that grants go before the denials inside them. One step that fails does not
// stop the rest. A journal of a later version is left alone.
bool undo(const Handle& file, const std::filesystem::path& path, bool is_recovery) {
  std::vector<std::string> lines;
  if (!succeeds([&] { lines = read_lines(file); }) ||
      (!lines.empty() && lines[0] != journal_header))
    return false;
  bool is_whole = true;
  for (std::size_t at = lines.size(); at-- > 2;) {
    is_whole &= succeeds([&] {
      lines[at] == "firewall" ? require(remove_firewall_rule(lines[1]), "remove a firewall rule")
                              : undo_acl_steps(lines[at], parse_sid(lines[1]).get(), is_recovery);
    });
  }
  return is_whole && succeeds([&] { require(DeleteFileW(path.c_str()) != 0, "remove a journal"); });
}

}  // namespace

std::filesystem::path journal_folder() { return state_folder() / "journal"; }

Journal::Journal(const std::filesystem::path& folder, const PlanFile& plan)
    : sid_(new_launch_sid()), path_(folder / (sid_ + ".journal")) {
  std::filesystem::create_directories(folder);
  std::string text = std::string(journal_header) + "\n" + sid_ + "\n";
  for (const AclStep& step : plan.acl) text += step.path + "\n";
  if (plan.blocks_network) text += "firewall\n";
  file_ = hold(path_, CREATE_NEW);
  DWORD size = 0;
  require(WriteFile(file_.get(), text.data(), text.size(), &size, nullptr) != 0 &&
              FlushFileBuffers(file_.get()) != 0,
          "write the journal");
}

Journal::~Journal() { undo(file_, path_, false); }

int recover(const std::filesystem::path& folder) {
  int count = 0;
  std::error_code none_yet;
  for (const auto& entry : std::filesystem::directory_iterator(folder, none_yet)) {
    const Handle file = entry.path().extension() == ".journal" ? hold(entry.path(), OPEN_EXISTING)
                                                               : Handle(INVALID_HANDLE_VALUE);
    if (file.get() != INVALID_HANDLE_VALUE && undo(file, entry.path(), true)) ++count;
  }
  return count;
}

}  // namespace vaultc::win
