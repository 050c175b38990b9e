#include "exec/windows/firewall.hpp"

#include "exec/windows/system.hpp"
#include "exec/windows/token.hpp"

// After <windows.h>, which they need.
#include <netfw.h>
#include <oleauto.h>

namespace vaultc::win {
namespace {

struct Releaser {
  void operator()(IUnknown* object) const { object->Release(); }
};
template <typename Interface>
using Com = std::unique_ptr<Interface, Releaser>;

template <typename Interface>
Com<Interface> create(REFCLSID kind) {
  CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED);
  void* made = nullptr;
  CoCreateInstance(kind, nullptr, CLSCTX_INPROC_SERVER, __uuidof(Interface), &made);
  return Com<Interface>(static_cast<Interface*>(made));
}

Com<INetFwRules> all_rules() {
  INetFwRules* rules = nullptr;
  if (const auto policy = create<INetFwPolicy2>(__uuidof(NetFwPolicy2))) policy->get_Rules(&rules);
  return Com<INetFwRules>(rules);
}

auto com_text(const std::string& text) {
  return std::unique_ptr<OLECHAR, decltype(&SysFreeString)>(SysAllocString(widen(text).c_str()),
                                                            SysFreeString);
}

}  // namespace

bool can_change_firewall() {
  if (!is_elevated()) return false;
  const auto policy = create<INetFwPolicy2>(__uuidof(NetFwPolicy2));
  NET_FW_MODIFY_STATE state = NET_FW_MODIFY_STATE_GP_OVERRIDE;
  return policy && SUCCEEDED(policy->get_LocalPolicyModifyState(&state)) &&
         state != NET_FW_MODIFY_STATE_GP_OVERRIDE;
}

bool block_outbound(const std::string& rule_name, const std::string& program) {
  const Com<INetFwRules> rules = all_rules();
  const auto rule = create<INetFwRule>(__uuidof(NetFwRule));
  return rules && rule && SUCCEEDED(rule->put_Name(com_text(rule_name).get())) &&
         SUCCEEDED(rule->put_ApplicationName(com_text(program).get())) &&
         SUCCEEDED(rule->put_Direction(NET_FW_RULE_DIR_OUT)) &&
         SUCCEEDED(rule->put_Action(NET_FW_ACTION_BLOCK)) &&
         SUCCEEDED(rule->put_Enabled(VARIANT_TRUE)) && SUCCEEDED(rules->Add(rule.get()));
}

bool remove_firewall_rule(const std::string& rule_name) {
  const Com<INetFwRules> rules = all_rules();
  INetFwRule* found = nullptr;
  const HRESULT lookup = rules ? rules->Item(com_text(rule_name).get(), &found) : E_FAIL;
  if (FAILED(lookup)) return lookup == HRESULT_FROM_WIN32(ERROR_FILE_NOT_FOUND);  // never added
  const Com<INetFwRule> owner(found);
  return SUCCEEDED(rules->Remove(com_text(rule_name).get()));
}

}  // namespace vaultc::win
