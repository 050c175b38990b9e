#include "exec/windows/token.hpp"

#include <array>

namespace vaultc::win {
namespace {

Handle own_token() {
  HANDLE token = nullptr;
  require(OpenProcessToken(GetCurrentProcess(), TOKEN_ALL_ACCESS, &token) != 0, "open our token");
  return Handle(token);
}

template <typename Answer>
class TokenFact {
 public:
  explicit TokenFact(TOKEN_INFORMATION_CLASS question) {
    DWORD size = 0;
    require(
        GetTokenInformation(own_token().get(), question, bytes_.data(), bytes_.size(), &size) != 0,
        "read our token");
  }
  const Answer* operator->() const { return reinterpret_cast<const Answer*>(bytes_.data()); }

 private:
  alignas(Answer) std::array<char, 1024> bytes_{};
};

// The command must pass both checks on the events and other objects that it makes itself, and
// another launch must not.
void let_it_use_its_own_objects(const Handle& token, const std::string& launch_sid) {
  const std::string user = sid_text(TokenFact<TOKEN_USER>(TokenUser)->User.Sid);
  const Local<> descriptor =
      parse_security("D:(A;;GA;;;SY)(A;;GA;;;" + launch_sid + ")(A;;GA;;;" + user + ")");
  TOKEN_DEFAULT_DACL defaults{};
  BOOL ignored = FALSE;
  require(
      GetSecurityDescriptorDacl(descriptor.get(), &ignored, &defaults.DefaultDacl, &ignored) != 0 &&
          SetTokenInformation(token.get(), TokenDefaultDacl, &defaults, sizeof defaults) != 0,
      "set the token's default ACL");
}

}  // namespace

std::string logon_sid() {
  const TokenFact<TOKEN_GROUPS> groups(TokenLogonSid);
  if (groups->GroupCount == 0) throw std::runtime_error("this process has no logon session");
  return sid_text(groups->Groups[0].Sid);
}

bool is_elevated() { return TokenFact<TOKEN_ELEVATION>(TokenElevation)->TokenIsElevated != 0; }

Handle restricted_token(const TokenSettings& settings, const std::string& launch_sid) {
  std::vector<Local<>> owned;
  const auto entries_for = [&](const std::vector<std::string>& names) {
    std::vector<SID_AND_ATTRIBUTES> entries;
    for (const std::string& name : names) {
      const std::string text = name == "launch" ? launch_sid : name == "logon" ? logon_sid() : name;
      entries.push_back({owned.emplace_back(parse_sid(text)).get(), 0});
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
  const Local<> low = parse_sid("S-1-16-4096");
  TOKEN_MANDATORY_LABEL label{{low.get(), SE_GROUP_INTEGRITY}};
  require(SetTokenInformation(made, TokenIntegrityLevel, &label,
                              sizeof label + GetLengthSid(low.get())) != 0,
          "set the integrity level");
  let_it_use_its_own_objects(token, launch_sid);
  return token;
}

}  // namespace vaultc::win
