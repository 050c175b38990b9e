#include "exec/windows/system.hpp"

#include <sddl.h>

#include <stdexcept>

namespace vaultc::win {
namespace {

constexpr DWORD longest_text = 32768;

}  // namespace

std::wstring widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                  wide.data(), static_cast<int>(wide.size())));
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(text.size() * 3, '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                   bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr));
  return bytes;
}

void require_success(DWORD code, std::string_view action) {
  if (code != ERROR_SUCCESS)
    throw std::runtime_error("cannot " + std::string(action) + " (error " + std::to_string(code) +
                             ")");
}

void require(bool succeeded, std::string_view action) {
  if (!succeeded) require_success(std::max<DWORD>(GetLastError(), 1), action);
}

Local<> parse_sid(const std::string& text) {
  PSID sid = nullptr;
  require(ConvertStringSidToSidA(text.c_str(), &sid) != 0, "read the SID " + text);
  return Local<>(sid);
}

std::string sid_text(PSID sid) {
  char* text = nullptr;
  require(ConvertSidToStringSidA(sid, &text) != 0, "write a SID");
  return Local<char>(text).get();
}

Local<> parse_security(const std::string& text) {
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  require(ConvertStringSecurityDescriptorToSecurityDescriptorA(text.c_str(), SDDL_REVISION_1,
                                                               &descriptor, nullptr) != 0,
          "read the security descriptor " + text);
  return Local<>(descriptor);
}

std::wstring variable(const wchar_t* name) {
  std::wstring value(longest_text, L'\0');
  value.resize(GetEnvironmentVariableW(name, value.data(), longest_text));
  return value;
}

std::string own_program() {
  std::wstring path(longest_text, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), longest_text));
  return narrow(path);
}

std::filesystem::path state_folder() {
  const std::wstring base = variable(L"LOCALAPPDATA");
  if (base.empty()) throw std::runtime_error("LOCALAPPDATA is not set");
  return std::filesystem::path(base) / "vaultc";
}

}  // namespace vaultc::win
