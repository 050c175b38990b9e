#pragma once

// Win32, with owners and errors.

#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace vaultc::win {

struct HandleCloser {
  void operator()(HANDLE handle) const {
    if (handle != INVALID_HANDLE_VALUE) CloseHandle(handle);
  }
};
using Handle = std::unique_ptr<void, HandleCloser>;

struct LocalFreer {
  void operator()(void* memory) const { LocalFree(memory); }
};
template <typename Type = void>
using Local = std::unique_ptr<Type, LocalFreer>;

std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

// Each throws "cannot ACTION" with the system's code.
void require(bool succeeded, std::string_view action);
void require_success(DWORD code, std::string_view action);

Local<> parse_sid(const std::string& text);
std::string sid_text(PSID sid);
// A security descriptor, from SDDL.
Local<> parse_security(const std::string& text);

std::wstring variable(const wchar_t* name);
std::string own_program();
// Where journals and the lock are kept.
std::filesystem::path state_folder();

}  // namespace vaultc::win
