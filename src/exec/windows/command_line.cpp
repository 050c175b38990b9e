#include "exec/windows/command_line.hpp"

#include <algorithm>
#include <vector>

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
      word.find_first_of(is_for_batch_file ? " \t,;=()" : " \t\n\v\"") == std::string::npos)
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

bool is_file(const std::wstring& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

std::wstring combined(const std::wstring& folder, std::wstring name) {
  std::ranges::replace(name, L'/', L'\\');
  if (PathIsRelativeW(name.c_str()) != 0) name = folder + L"\\" + name;
  std::wstring full(name.size() + MAX_PATH, L'\0');
  full.resize(GetFullPathNameW(name.c_str(), full.size(), full.data(), nullptr));
  return full;
}

// Quotes are dropped, and shield a semicolon.
std::vector<std::wstring> path_folders() {
  std::vector<std::wstring> folders(1);
  bool is_quoted = false;
  for (const wchar_t c : variable(L"PATH")) {
    if (c == L'"') {
      is_quoted = !is_quoted;
    } else if (c == L';' && !is_quoted) {
      folders.emplace_back();
    } else {
      folders.back() += c;
    }
  }
  std::erase_if(folders,
                [](const std::wstring& folder) { return PathIsRelativeW(folder.c_str()) != 0; });
  return folders;
}

std::string command_interpreter() {
  std::wstring folder(MAX_PATH, L'\0');
  folder.resize(GetSystemDirectoryW(folder.data(), MAX_PATH));
  return narrow(folder) + "\\cmd.exe";
}

std::string joined(std::span<const std::string> words, bool is_for_batch_file) {
  std::string line;
  for (const std::string& word : words)
    line += (line.empty() ? "" : " ") + quoted_word(word, is_for_batch_file);
  return line;
}

}  // namespace

std::string find_program(const std::string& name, const std::string& working_folder) {
  const bool has_folder = name.find_first_of("\\/") != std::string::npos;
  for (const std::wstring& folder :
       has_folder ? std::vector{widen(working_folder)} : path_folders()) {
    const std::wstring base = combined(folder, widen(name));
    for (const wchar_t* ending : {L".com", L".exe", L".bat", L".cmd", L""}) {
      const std::wstring candidate = base + ending;
      if (*PathFindExtensionW(candidate.c_str()) != L'\0' && is_file(candidate))
        return narrow(candidate);
    }
  }
  return {};
}

bool is_batch_file(const std::string& program) {
  // Windows ignores dots and spaces at the end of a name.
  const std::wstring name = widen(program.substr(0, program.find_last_not_of(". ") + 1));
  return matches(name, "*.bat") || matches(name, "*.cmd");
}

CommandLine command_line(std::span<const std::string> words) {
  const bool is_batch = is_batch_file(words[0]);
  for (const std::string& word : words) {
    if (word.find('\0') != std::string::npos ||
        (is_batch && word.find_first_of("\"%!^&|<>\r\n") != std::string::npos)) {
      throw std::runtime_error(
          "an argument holds a character that cannot be passed to this program safely");
    }
  }
  // With /s, cmd.exe drops the outermost quotes and reads the rest as it stands.
  if (is_batch) {
    return {widen(command_interpreter()),
            widen("cmd.exe /d /v:off /s /c \"" + joined(words, true) + "\"")};
  }
  const bool is_cmd_script = words.size() > 2 && matches(widen(words[0]), "*\\cmd.exe") &&
                             matches(widen(words[words.size() - 2]), "/c");
  return {widen(words[0]), widen(is_cmd_script ? joined(words.first(words.size() - 2), false) +
                                                     " /s /c \"" + words.back() + "\""
                                               : joined(words, false))};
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
    const auto name_size = [](const std::wstring& entry) {
      return static_cast<int>(entry.find(L'=', 1));
    };
    return CompareStringOrdinal(a.c_str(), name_size(a), b.c_str(), name_size(b), TRUE) ==
           CSTR_LESS_THAN;
  });
  std::wstring block;
  for (const std::wstring& entry : entries) block.append(entry) += L'\0';
  return block + L'\0';
}

}  // namespace vaultc::win
