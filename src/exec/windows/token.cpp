#include "exec/windows/token.hpp"

#include <sddl.h>

#include <array>

namespace vaultc::win {
namespace {

Handle own_token() {
  HANDLE token = nullptr;
  require(OpenProcessToken(GetCurrentProcess(), TOKEN_ALL_ACCESS, &token) != 0, "open our token");
  return Handle(token);
}

// Or the command could not use the pipes and other objects that it makes itself.
void let_it_use_its_own_objects(const Handle& token, const std::string& launch_sid) {
  const std::string logon = logon_sid();
  const std::string text =
      "D:(A;;GA;;;SY)(A;;GA;;;" + launch_sid + ")(A;;GA;;;" + (logon.empty() ? "WD" : logon) + ")";
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  require(ConvertStringSecurityDescriptorToSecurityDescriptorA(text.c_str(), SDDL_REVISION_1,
                                                               &descriptor, nullptr) != 0,
          "make a default ACL");
  const Local<> owner(descriptor);
  TOKEN_DEFAULT_DACL defaults{};
  BOOL ignored = FALSE;
  require(GetSecurityDescriptorDacl(descriptor, &ignored, &defaults.DefaultDacl, &ignored) != 0 &&
              SetTokenInformation(token.get(), TokenDefaultDacl, &defaults, sizeof defaults) != 0,
          "set the token's default ACL");
}

}  // namespace

std::string logon_sid() {
  alignas(TOKEN_GROUPS) std::array<char, 1024> buffer{};
  DWORD size = 0;
  const auto* groups = reinterpret_cast<const TOKEN_GROUPS*>(buffer.data());
  char* text = nullptr;
  if (GetTokenInformation(own_token().get(), TokenLogonSid, buffer.data(), buffer.size(), &size) ==
          0 ||
      groups->GroupCount == 0)
    return {};
  require(ConvertSidToStringSidA(groups->Groups[0].Sid, &text) != 0, "read the logon SID");
  return Local<char>(text).get();
}

Handle restricted_token(const TokenSettings& settings, const std::string& launch_sid) {
  std::vector<Local<>> owned;
  const auto entries_for = [&](const std::vector<std::string>& names) {
    std::vector<SID_AND_ATTRIBUTES> entries;
    for (const std::string& name : names) {
      const std::string text = name == "launch" ? launch_sid : name == "logon" ? logon_sid() : name;
      if (!text.empty()) entries.push_back({owned.emplace_back(parse_sid(text)).get(), 0});
    }
    return entries;
  };
  std::vector<SID_AND_ATTRIBUTES> disabled = entries_for(settings.disabled_groups);
  std::vector<SID_AND_ATTRIBUTES> restricting = entries_for(settings.restricting_sids);
  HANDLE made = nullptr;
  require(
      CreateRestrictedToken(own_token().get(), DISABLE_MAX_PRIVILEGE | LUA_TOKEN | WRITE_RESTRICTED,
                            disabled.size(), disabled.data(), 0, nullptr, restricting.size(),
                            restricting.data(), &made) != 0,
      "restrict the token");
  Handle token(made);
  const Local<> medium = parse_sid("S-1-16-8192");
  TOKEN_MANDATORY_LABEL label{{medium.get(), SE_GROUP_INTEGRITY}};
  require(SetTokenInformation(made, TokenIntegrityLevel, &label,
                              sizeof label + GetLengthSid(medium.get())) != 0,
          "set the integrity level");
  let_it_use_its_own_objects(token, launch_sid);
  return token;
}

}  // namespace vaultc::win
