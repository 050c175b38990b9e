#pragma once

// Finding the policy for a context: the files that were named, or else discovery.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compile/project_context.hpp"
#include "engine/options.hpp"

namespace vaultc::engine {

// `context` is as `find_context` gave it.
load::Discovered find_policy(const Options& options, const compile::ProjectContext& context);

// The project's `rules.star` and what is in its `.vault/`, for `lint`, which loads each by itself.
// Throws if that would read anything that is hidden or outside the project.
std::vector<std::string> vetted_project_files(const Options& options);

// Naming a project's file does not trust it. So this throws if one that these `POLICY` arguments
// name is a link to, or loads, anything that is hidden or outside its project.
void vet_named_files(const Options& options, std::span<const std::string> names);

// The files that these `POLICY` arguments name, or with none the project's, vetted as above.
std::vector<std::string> vetted_files(const Options& options, std::span<const std::string> names);

// The text of one such file, for a caller that follows none of its loads. Throws likewise.
std::string read_named_file(const Options& options, const std::string& name);

// False only if a policy with this text loads nothing but `@std` modules.
bool may_load_a_file(std::string_view text);

// Throws if the file is hidden, or outside the project.
std::string read_project_file(const Options& options, const std::string& path);

}  // namespace vaultc::engine
