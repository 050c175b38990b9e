#pragma once

#include <span>
#include <string>

#include "exec/windows/plan_file.hpp"

namespace vaultc::win {

// From PATH, and never from the current folder unless the name says so. Empty if there is none.
std::string find_program(const std::string& name, const std::string& working_folder);

bool is_batch_file(const std::string& program);

struct CommandLine {
  std::wstring program;
  std::wstring text;
};

// Quoted so that the C runtime reads the same words back. cmd.exe reads differently: the one word
// after `cmd /c` goes as it stands, and for a batch file this throws on any character that it
// would act on.
CommandLine command_line(std::span<const std::string> words);

// Our own environment, filtered, in the form that `CreateProcess` takes.
std::wstring environment_block(const EnvironmentSettings& settings);

}  // namespace vaultc::win
