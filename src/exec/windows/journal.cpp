#include "exec/windows/journal.hpp"

#include <bcrypt.h>

#include <array>
#include <cstdio>
#include <sstream>

#include "exec/windows/acl.hpp"
#include "exec/windows/firewall.hpp"

namespace vaultc::win {
namespace {

// Then the SID, then a line for each step: "firewall", or a path.
constexpr std::string_view journal_header = "vaultc journal 1";

std::string new_sid() {
  std::array<std::uint32_t, 4> parts{};
  require_success(BCryptGenRandom(nullptr, reinterpret_cast<PUCHAR>(parts.data()), sizeof parts,
                                  BCRYPT_USE_SYSTEM_PREFERRED_RNG),
                  "make a SID");
  std::string sid = "S-1-5-21";
  for (const std::uint32_t part : parts) sid += "-" + std::to_string(part);
  return sid;
}

Handle hold(const std::filesystem::path& path, DWORD disposition) {
  return Handle(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE, nullptr,
                            disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
}

// False for a journal of a later version, which is left alone.
bool undo(const Handle& file, const std::filesystem::path& path) {
  std::string text(GetFileSize(file.get(), nullptr), '\0');
  DWORD size = 0;
  require(SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN) == 0 &&
              ReadFile(file.get(), text.data(), text.size(), &size, nullptr) != 0,
          "read a journal");
  // A line that was cut short is from before anything changed.
  std::istringstream lines(text.substr(0, text.rfind('\n') + 1));
  std::string line;
  std::string sid;
  if (std::getline(lines, line) && line != journal_header) return false;
  for (std::getline(lines, sid); std::getline(lines, line);) {
    line == "firewall" ? require(remove_firewall_rule(sid), "remove a firewall rule")
                       : undo_acl_steps(line, parse_sid(sid).get());
  }
  require(DeleteFileW(path.c_str()) != 0, "remove a journal");
  return true;
}

bool undo_or_say(const Handle& file, const std::filesystem::path& path) {
  try {
    return undo(file, path);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "vault-exec: %s; a later start will try again\n", error.what());
    return false;
  }
}

}  // namespace

std::filesystem::path journal_folder() {
  const std::wstring base = variable(L"LOCALAPPDATA");
  if (base.empty()) throw std::runtime_error("LOCALAPPDATA is not set");
  return std::filesystem::path(base) / "vaultc" / "journal";
}

Journal::Journal(const std::filesystem::path& folder, const PlanFile& plan)
    : sid_(new_sid()), path_(folder / (sid_ + ".journal")) {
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

Journal::~Journal() { undo_or_say(file_, path_); }

int recover(const std::filesystem::path& folder) {
  int count = 0;
  std::error_code none_yet;
  for (const auto& entry : std::filesystem::directory_iterator(folder, none_yet)) {
    const Handle file = entry.path().extension() == ".journal" ? hold(entry.path(), OPEN_EXISTING)
                                                               : Handle(INVALID_HANDLE_VALUE);
    if (file.get() != INVALID_HANDLE_VALUE && undo_or_say(file, entry.path())) ++count;
  }
  return count;
}

}  // namespace vaultc::win
