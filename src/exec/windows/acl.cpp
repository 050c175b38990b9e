#include "exec/windows/acl.hpp"

#include <aclapi.h>
#include <bcrypt.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include "exec/windows/token.hpp"

namespace vaultc::win {
namespace {

using Action = AclStep::Action;
using Entry = ACCESS_ALLOWED_ACE;  // a denial is laid out alike

constexpr std::string_view launch_prefix = "S-1-5-21-1986098540-";
constexpr std::string_view logon_prefix = "S-1-5-5-";
constexpr const char* label_note_sid = "S-1-5-21-1986098541-0-0-0";

constexpr DWORD changing =
    FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_WRITE_EA | FILE_WRITE_ATTRIBUTES | DELETE;

// What a path's security descriptor holds, read under a lock that other launches wait for.
class Security {
 public:
  explicit Security(const std::string& path) : path_(path), name_(widen(path)), lock_(take_lock()) {
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    require_success(GetNamedSecurityInfoW(name_.c_str(), SE_FILE_OBJECT,
                                          DACL_SECURITY_INFORMATION | LABEL_SECURITY_INFORMATION,
                                          nullptr, nullptr, &acl_, &label_, &descriptor),
                    "read the ACL of " + path);
    descriptor_.reset(descriptor);
  }

  PACL acl() const { return acl_; }
  bool has_own_label() const {
    void* first = nullptr;
    return label_ != nullptr && GetAce(label_, 0, &first) != 0 &&
           (static_cast<ACE_HEADER*>(first)->AceFlags & INHERITED_ACE) == 0;
  }

  void set_acl(PACL acl) {
    require_success(SetNamedSecurityInfoW(name_.data(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION,
                                          nullptr, nullptr, acl, nullptr),
                    "change the ACL of " + path_);
  }
  void set_label(const std::string& text) {
    const Local<> descriptor = parse_security(text);
    PACL label = nullptr;
    BOOL ignored = FALSE;
    GetSecurityDescriptorSacl(descriptor.get(), &ignored, &label, &ignored);
    // By handle, since Wine opens a name without the right that a label needs.
    const Handle file(CreateFileW(name_.c_str(), READ_CONTROL | WRITE_OWNER,
                                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                  OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
    require(file.get() != INVALID_HANDLE_VALUE, "open " + path_ + " to label it");
    require_success(SetSecurityInfo(file.get(), SE_FILE_OBJECT, LABEL_SECURITY_INFORMATION, nullptr,
                                    nullptr, nullptr, label),
                    "change the integrity label of " + path_);
  }

 private:
  static Handle take_lock() {
    std::filesystem::create_directories(state_folder());
    Handle file(CreateFileW((state_folder() / "lock").c_str(), GENERIC_WRITE,
                            FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_ALWAYS,
                            FILE_ATTRIBUTE_NORMAL, nullptr));
    OVERLAPPED from_start{};
    require(LockFileEx(file.get(), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &from_start) != 0,
            "take the ACL lock");
    return file;
  }

  std::string path_;
  std::wstring name_;
  Handle lock_;
  Local<> descriptor_;
  PACL acl_ = nullptr;
  PACL label_ = nullptr;
};

// Only a path that is surely not there counts as missing.
bool is_missing(const std::string& path) {
  return GetFileAttributesW(widen(path).c_str()) == INVALID_FILE_ATTRIBUTES &&
         (GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND);
}

// A link or a junction, unlike the reparse points of cloud folders.
bool is_link(const std::string& path) {
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW(widen(path).c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(found.dwReserved0) != 0;
}

struct ExplicitEntry {
  DWORD index = 0;
  std::string sid;
  bool is_shared_mark = false;
};

std::vector<ExplicitEntry> explicit_entries(PACL acl) {
  std::vector<ExplicitEntry> entries;
  for (DWORD index = 0; acl != nullptr && index < acl->AceCount; ++index) {
    void* found = nullptr;
    require(GetAce(acl, index, &found) != 0, "read an ACL");
    auto* entry = static_cast<Entry*>(found);
    if (entry->Header.AceType > ACCESS_DENIED_ACE_TYPE ||
        (entry->Header.AceFlags & INHERITED_ACE) != 0)
      continue;
    const std::string sid = sid_text(&entry->SidStart);
    const DWORD marking =
        entry->Header.AceType == ACCESS_DENIED_ACE_TYPE ? FILE_DELETE_CHILD : WRITE_OWNER;
    entries.push_back(
        {index, sid,
         sid == label_note_sid || (sid.starts_with(logon_prefix) && entry->Mask == marking)});
  }
  return entries;
}

bool has_other_launch(const std::vector<ExplicitEntry>& entries, const std::string& launch) {
  return std::ranges::any_of(entries, [&](const ExplicitEntry& entry) {
    return entry.sid.starts_with(launch_prefix) && entry.sid != launch;
  });
}

}  // namespace

std::string new_launch_sid() {
  std::array<std::uint32_t, 3> parts{};
  require_success(BCryptGenRandom(nullptr, reinterpret_cast<PUCHAR>(parts.data()), sizeof parts,
                                  BCRYPT_USE_SYSTEM_PREFERRED_RNG),
                  "make a SID");
  return std::string(launch_prefix) + std::to_string(parts[0]) + "-" + std::to_string(parts[1]) +
         "-" + std::to_string(parts[2]);
}

Local<ACL> with_step(PACL acl, Action action, PSID launch, bool adds_label) {
  const Local<> logon = parse_sid(logon_sid());
  const Local<> note = parse_sid(label_note_sid);
  std::vector<EXPLICIT_ACCESS_W> entries;
  const auto add = [&](PSID sid, ACCESS_MODE mode, DWORD rights, DWORD inheritance) {
    entries.push_back({rights, mode, inheritance});
    BuildTrusteeWithSidW(&entries.back().Trustee, sid);
  };
  constexpr DWORD to_all = SUB_CONTAINERS_AND_OBJECTS_INHERIT;
  add(logon.get(), DENY_ACCESS, FILE_DELETE_CHILD, SUB_CONTAINERS_ONLY_INHERIT);
  if (action == Action::deny_delete) add(launch, DENY_ACCESS, DELETE, NO_INHERITANCE);
  if (action == Action::deny_write)
    add(launch, DENY_ACCESS, changing | WRITE_DAC | WRITE_OWNER, to_all);
  if (action == Action::allow_write) {
    // The granted folder itself must stay where undo will look for it.
    add(launch, GRANT_ACCESS, FILE_GENERIC_WRITE, NO_INHERITANCE);
    add(launch, GRANT_ACCESS, FILE_GENERIC_WRITE | DELETE, to_all | INHERIT_ONLY);
  }
  if (adds_label) {
    add(logon.get(), GRANT_ACCESS, WRITE_OWNER, to_all);  // labelling needs it; owners may lack it
    add(note.get(), GRANT_ACCESS, READ_CONTROL, NO_INHERITANCE);
  }
  PACL longer = nullptr;
  require_success(SetEntriesInAclW(entries.size(), entries.data(), acl, &longer), "add to an ACL");
  return Local<ACL>(longer);
}

bool is_last_to_need_label(PACL acl, PSID launch) {
  const std::vector<ExplicitEntry> entries = explicit_entries(acl);
  return std::ranges::count(entries, label_note_sid, &ExplicitEntry::sid) > 0 &&
         !has_other_launch(entries, sid_text(launch));
}

bool remove_steps(PACL acl, PSID launch) {
  const std::string ours = sid_text(launch);
  std::vector<ExplicitEntry> entries = explicit_entries(acl);
  const bool is_last = !has_other_launch(entries, ours);
  std::erase_if(entries, [&](const ExplicitEntry& entry) {
    return entry.sid != ours && !(is_last && entry.is_shared_mark);
  });
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
    require(DeleteAce(acl, entry->index) != 0, "shorten an ACL");
  return !entries.empty();
}

void apply_acl_step(const AclStep& step, PSID launch) {
  if (step.create && is_missing(step.path)) std::filesystem::create_directories(widen(step.path));
  if (is_missing(step.path)) return;
  const bool is_grant = step.action == Action::allow_write;
  if (is_grant && is_link(step.path))
    throw std::runtime_error(step.path + " is a link; compile the plan with its target");
  Security security(step.path);
  // Such as on FAT, where everyone may do everything.
  if (security.acl() == nullptr)
    throw std::runtime_error(step.path + " has no ACL, so it cannot be confined");
  const bool adds_label = is_grant && !security.has_own_label();
  security.set_acl(with_step(security.acl(), step.action, launch, adds_label).get());
  if (adds_label) security.set_label("S:(ML;OICI;NW;;;LW)");
}

void undo_acl_steps(const std::string& path, PSID launch, bool is_recovery) {
  if (is_missing(path)) return;
  Security security(path);
  PACL acl = security.acl();
  Local<ACL> renewed;
  if (is_last_to_need_label(acl, launch)) {
    if (is_recovery) {  // the right to label was given to a logon session that may have ended
      renewed = with_step(acl, Action::deny_delete, launch, true);
      security.set_acl(acl = renewed.get());
    }
    security.set_label("S:");
  }
  // A crash may have come after a folder was cleaned, and before all of its contents were.
  if (remove_steps(acl, launch) || (is_recovery && acl != nullptr)) security.set_acl(acl);
}

}  // namespace vaultc::win
