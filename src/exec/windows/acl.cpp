#include "exec/windows/acl.hpp"

#include <aclapi.h>

#include <filesystem>
#include <functional>

namespace vaultc::win {
namespace {

// Not FILE_DELETE_CHILD in a grant: on a parent, it would allow deleting a protected child.
constexpr DWORD changing =
    FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_WRITE_EA | FILE_WRITE_ATTRIBUTES | DELETE;

// Other launches edit the same ACLs, so each read and write is done under one lock.
void edit_acl(const std::string& path, const std::function<PACL(PACL)>& change) {
  std::wstring name = widen(path);
  if (GetFileAttributesW(name.c_str()) == INVALID_FILE_ATTRIBUTES) return;
  const Handle mutex(CreateMutexW(nullptr, FALSE, L"Local\\vaultc-acl"));
  require(mutex && WaitForSingleObject(mutex.get(), INFINITE) != WAIT_FAILED, "take the ACL lock");
  const std::unique_ptr<void, decltype(&ReleaseMutex)> held(mutex.get(), ReleaseMutex);
  PACL acl = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  require_success(GetNamedSecurityInfoW(name.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION,
                                        nullptr, nullptr, &acl, nullptr, &descriptor),
                  "read the ACL of " + path);
  const Local<> owner(descriptor);
  if (PACL changed = change(acl)) {
    require_success(SetNamedSecurityInfoW(name.data(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION,
                                          nullptr, nullptr, changed, nullptr),
                    "change the ACL of " + path);
  }
}

}  // namespace

Local<ACL> with_entry(PACL acl, AclStep::Action action, PSID sid) {
  using Action = AclStep::Action;
  EXPLICIT_ACCESS_W entry{};
  entry.grfAccessPermissions = action == Action::allow_write ? changing | FILE_GENERIC_WRITE
                               : action == Action::deny_delete
                                   ? DELETE | FILE_DELETE_CHILD
                                   : changing | FILE_DELETE_CHILD | WRITE_DAC | WRITE_OWNER;
  entry.grfAccessMode = action == Action::allow_write ? GRANT_ACCESS : DENY_ACCESS;
  entry.grfInheritance =
      action == Action::deny_delete ? NO_INHERITANCE : SUB_CONTAINERS_AND_OBJECTS_INHERIT;
  BuildTrusteeWithSidW(&entry.Trustee, sid);
  PACL longer = nullptr;
  require_success(SetEntriesInAclW(1, &entry, acl, &longer), "add to an ACL");
  return Local<ACL>(longer);
}

bool remove_entries(PACL acl, PSID sid) {
  const DWORD before = acl->AceCount;
  for (DWORD index = before; index-- > 0;) {
    void* found = nullptr;
    require(GetAce(acl, index, &found) != 0, "read an ACL");
    auto* entry = static_cast<ACCESS_ALLOWED_ACE*>(found);  // a denial is laid out alike
    const bool is_plain = entry->Header.AceType <= ACCESS_DENIED_ACE_TYPE &&
                          (entry->Header.AceFlags & INHERITED_ACE) == 0;
    if (is_plain && EqualSid(&entry->SidStart, sid) != 0)
      require(DeleteAce(acl, index) != 0, "shorten an ACL");
  }
  return acl->AceCount != before;
}

void apply_acl_step(const AclStep& step, PSID sid) {
  if (step.create && !std::filesystem::exists(widen(step.path)))
    std::filesystem::create_directories(widen(step.path));
  Local<ACL> longer;
  edit_acl(step.path, [&](PACL acl) {
    // Such as on FAT, where everyone may do everything.
    if (acl == nullptr)
      throw std::runtime_error(step.path + " has no ACL, so it cannot be confined");
    return (longer = with_entry(acl, step.action, sid)).get();
  });
}

void undo_acl_steps(const std::string& path, PSID sid) {
  edit_acl(path,
           [&](PACL acl) { return acl != nullptr && remove_entries(acl, sid) ? acl : nullptr; });
}

}  // namespace vaultc::win
