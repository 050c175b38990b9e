#include "exec/windows/command_line.hpp"

#include <algorithm>
#include <filesystem>

#include "exec/windows/system.hpp"

// After <windows.h>, which it needs.
#include <shlwapi.h>

namespace vaultc::win {
namespace {

bool matches(const std::wstring& name, const std::string& glob) {
  return PathMatchSpecW(name.c_str(), widen(glob).c_str()) != 0;
}

std::string quoted_word(const std::string& word, bool is_for_batch_file) {
  if (!word.empty() &&
      word.find_first_of(is_for_batch_file ? " \t,;=" : " \t\n\v\"") == std::string::npos)
    return word;
  std::string out = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') out.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    out += c;
  }
  return out.append(backslashes, '\\') + '"';
}

}  // namespace

std::string find_program(const std::string& name, const std::string& working_folder) {
  const bool has_folder = name.find_first_of("\\/") != std::string::npos;
  const std::wstring folders = has_folder ? widen(working_folder) : variable(L"PATH");
  for (std::size_t start = 0, end = 0; start < folders.size(); start = end + 1) {
    end = has_folder ? folders.size() : std::min(folders.find(L';', start), folders.size());
    const std::filesystem::path base =
        std::filesystem::path(folders.substr(start, end - start)) / widen(name);
    for (const wchar_t* ending : {L".exe", L".com", L".cmd", L".bat", L""}) {
      const std::filesystem::path candidate = base.native() + ending;
      std::error_code absent;
      if (base.is_absolute() && candidate.has_extension() &&
          std::filesystem::is_regular_file(candidate, absent))
        return narrow(candidate.lexically_normal().native());
    }
  }
  return {};
}

std::wstring command_line(std::span<const std::string> words) {
  // Windows ignores dots and spaces at the end of a name.
  const std::wstring program = widen(words[0].substr(0, words[0].find_last_not_of(". ") + 1));
  const bool is_batch_file = matches(program, "*.bat") || matches(program, "*.cmd");
  std::string line;
  for (const std::string& word : words) {
    if (word.find('\0') != std::string::npos ||
        (is_batch_file && word.find_first_of("\"%!^&|<>\r\n") != std::string::npos)) {
      throw std::runtime_error(
          "an argument holds a character that cannot be passed to this program safely");
    }
    line += (line.empty() ? "" : " ") + quoted_word(word, is_batch_file);
  }
  return widen(line);
}

std::wstring environment_block(const EnvironmentSettings& settings) {
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> all(GetEnvironmentStringsW(),
                                                                         FreeEnvironmentStringsW);
  std::vector<std::wstring> entries;
  for (std::wstring_view entry = all.get(); !entry.empty();
       entry = entry.data() + entry.size() + 1) {
    const std::wstring name(entry.substr(0, entry.find(L'=', 1)));
    const auto is_named = [&](const std::string& other) {
      return lstrcmpiW(name.c_str(), widen(other).c_str()) == 0;
    };
    const auto is_matched = [&](const std::string& glob) { return matches(name, glob); };
    const bool is_hidden = std::ranges::any_of(settings.hide, is_matched) ||
                           (std::ranges::any_of(settings.hide_unless_kept, is_matched) &&
                            std::ranges::none_of(settings.keep, is_named));
    if (!is_hidden &&
        std::ranges::none_of(settings.set, [&](const auto& pair) { return is_named(pair.first); }))
      entries.emplace_back(entry);
  }
  for (const auto& [name, value] : settings.set)
    entries.push_back(widen(name).append(L"=").append(widen(value)));
  std::ranges::sort(entries, [](const std::wstring& a, const std::wstring& b) {
    return _wcsicmp(a.c_str(), b.c_str()) < 0;
  });
  std::wstring block;
  for (const std::wstring& entry : entries) block.append(entry) += L'\0';
  return block + L'\0';
}

}  // namespace vaultc::win
