#include "load/loader.hpp"

#include <unistd.h>

#include "base/arena.hpp"
#include "base/descriptor.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"
#include "judge/judge.hpp"
#include "load/embedded.hpp"
#include "load/organisation.hpp"
#include "parser/parser.hpp"
#include "policy/codex_match.hpp"
#include "policy/versions.hpp"

namespace vaultc::load {
namespace {

using policy::Standing;

constexpr std::string_view std_prefix = "@std//";
constexpr std::size_t load_depth_limit = 50;

bool example_matches(const Example& example, const policy::Policy& policy,
                     const LoadOptions& options) {
  const policy::CommandRule& rule = policy.commands[example.rule];
  const auto matches = [&](const policy::Pattern& pattern) {
    return pattern.matches(example.words);
  };
  if (matches(rule.pattern)) return std::ranges::none_of(rule.unless, matches);
  if (options.as_codex)
    return !policy::match_as_codex({&rule, 1}, policy.executables, example.words,
                                   host::current_folder(), options.home)
                .empty();
  return example.should_match && judge::matches_some_reading(rule, example.words, policy);
}

}  // namespace

std::vector<std::string> policy_files(std::span<const std::string> arguments) {
  Reader reader;
  std::vector<std::string> files;
  for (const std::string& argument : arguments)
    std::ranges::move(reader.policy_files(argument), std::back_inserter(files));
  return files;
}

Loader::Loader(LoadOptions options)
    : options_(std::move(options)),
      interpreter_(
          {.print = options_.print
                        ? options_.print
                        : [](std::string_view
                                 line) { write_all(STDERR_FILENO, printable(line) + "\n"); },
           .load = [this](const Source& from, const std::string& name) -> const eval::Module& {
             return load(from, name);
           }}) {
  draft_.last_executable_wins = options_.as_codex;
  define_rule_builtins(interpreter_, draft_);
  define_assertions(interpreter_, oracle_);
}

void Loader::begin(const std::string& name, Standing standing, Reader& reader) {
  draft_.standing = standing;
  boundary_ = name;
  reader_ = &reader;
}

void Loader::add_file(const std::string& name, Standing standing) {
  begin(name, standing, named_reader_);
  const std::string path = reader_->locate(name).path;
  // Codex evaluates a file as often as it is named.
  if (options_.as_codex) by_key_.erase(path);
  run(path, name, [&] { return Reader::read_named(name); });
  finish_file();
}

void Loader::add_file(const std::string& name, Standing standing, Reader& reader) {
  begin(name, standing, reader);
  const std::string& text = reader.read(name);
  run(reader.locate(name).path, name + reader.mark(), [&] { return text; });
  finish_file();
}

void Loader::add_text(const std::string& name, std::string text, Standing standing) {
  begin(name, standing, named_reader_);
  run("text " + std::to_string(by_key_.size()), name, [&] { return std::move(text); });
  finish_file();
}

void Loader::add_embedded(const std::string& name, Standing standing) {
  begin(name, standing, named_reader_);
  load_embedded(name);
  finish_file();
}

const eval::Module& Loader::load_embedded(const std::string& name) {
  const EmbeddedModule* embedded = find_embedded(name);
  if (embedded == nullptr) {
    std::vector<std::string_view> known;
    for (const EmbeddedModule& module : embedded_modules()) known.push_back(module.name);
    throw Error(ErrorCode::bad_load, format_text("the standard library has no `{}`", shorten(name)),
                suggest(name, known));
  }
  const std::string full_name = std::string(std_prefix) + name;
  if (options_.check_embedded_examples)
    return run(full_name, full_name, [&] { return std::string(embedded->text); });
  return run(
      full_name, full_name, [&] { return std::string(embedded->lean_text); }, lean_tree(*embedded));
}

// These are the machine's files or the user's, and never a project's. So they are read as they
// stand, and are no part of what `trust` keeps.
const eval::Module& Loader::load_from_org(const Source& from, const std::string& name) {
  std::optional<std::string> home =
      options_.user_home ? options_.user_home : host::variable("HOME");
  const bool is_machines =
      is_adding_machine_files_ ||
      is_within(normal_path(from.name(), host::current_folder()), machine_policy_folder);
  if (is_machines && is_machine_locked()) home.reset();
  const OrgModule module = find_org_module(name, home, named_reader_);
  // An error ends the Loader's life, so nothing need be put back then.
  Reader* const outer_reader = std::exchange(reader_, &named_reader_);
  std::string outer_boundary = std::exchange(boundary_, child_path(module.library, "module"));
  const eval::Module& loaded = run(named_reader_.locate(module.path).path, module.path,
                                   [&] { return named_reader_.read(module.path); });
  reader_ = outer_reader;
  boundary_ = std::move(outer_boundary);
  return loaded;
}

const eval::Module& Loader::load(const Source& from, const std::string& name) {
  if (name.starts_with(std_prefix)) {
    const std::string module = name.substr(std_prefix.size());
    if (module.starts_with("private/") && !from.is_embedded())
      throw Error(ErrorCode::bad_load, "this module is private to the standard library");
    return load_embedded(module);
  }
  if (name.starts_with(org_prefix)) return load_from_org(from, name.substr(org_prefix.size()));
  const std::string_view folder = parent_path(from.name());
  const std::string shown = folder == "." ? name : child_path(folder, name);
  const host::Resolved found = reader_->locate(shown);
  const std::string own_folder = reader_->locate(std::string(parent_path(boundary_))).path;
  if (is_absolute(name) || contains(name, '\0') || !is_within(found.path, own_folder)) {
    throw Error(ErrorCode::bad_load,
                format_text("`{}` is outside the policy's own folder", shorten(name)),
                "load only `@std//` and `@org//` modules, and files at or below that folder");
  }
  if (found.kind != FileKind::file)
    throw Error(ErrorCode::bad_load, format_text("there is no file `{}`", shorten(shown)));
  const std::string& text = reader_->read(shown);
  return run(found.path, shown + reader_->mark(), [&] { return text; });
}

const eval::Module& Loader::run(const std::string& key, const std::string& name,
                                const std::function<std::string()>& read,
                                std::optional<ast::Packed> tree) {
  const ArenaScope arena;
  const auto [entry, is_new] = by_key_.emplace(key, nullptr);
  if (entry->second != nullptr) return *entry->second;
  chain_.push_back(name);
  if (!is_new)
    throw Error(ErrorCode::load_cycle, "these files load each other: " + join(chain_, " -> "),
                "move what they share into a third file");
  if (chain_.size() > load_depth_limit)
    throw Error(ErrorCode::limit, format_text("loads nest more than {} deep", load_depth_limit));

  // A file on disk cannot pass for part of the standard library.
  const bool is_impostor = name.starts_with(std_prefix) && !key.starts_with(std_prefix);
  const Source& source = *draft_.policy.sources.emplace_back(
      std::make_shared<Source>(is_impostor ? "./" + name : name, read()));
  if ((bytes_read_ += source.text().size()) > source_size_limit)
    throw file_error(name, ErrorCode::limit, "the policy's files are larger than 32 MiB together");
  if (is_absolute(key)) draft_.policy.files[key] = &source;
  if (tree) {
    ast::Unpacker unpacker(*tree, source);
    entry->second = &interpreter_.run([&] { return unpacker.next(); });
  } else {
    parser::Parser parser(source);
    entry->second = &interpreter_.run([&] { return parser.next(); });
  }
  chain_.pop_back();
  modules_.push_back({&source, entry->second});
  return *entry->second;
}

void Loader::lock() { locked_unconfined_ = draft_.policy.unconfined.size(); }

void Loader::finish_file() {
  try_examples();
  if (!locked_unconfined_) return;
  std::vector<policy::CommandRule>& rules = draft_.policy.unconfined;
  const auto opens = [](const policy::CommandRule& rule) {
    return rule.decision != policy::Decision::forbidden && rule.standing != Standing::raise_only;
  };
  const auto added = rules.begin() + static_cast<std::ptrdiff_t>(*locked_unconfined_);
  rules.erase(std::remove_if(added, rules.end(), opens), rules.end());
}

void Loader::try_examples() {
  for (const Example& example : std::exchange(draft_.examples, {})) {
    if (example_matches(example, draft_.policy, options_) == example.should_match) continue;
    throw Error(example.span, ErrorCode::example,
                format_text("`{}` {} {}", shorten(shell_join(example.words)),
                            example.should_match ? "does not match" : "matches",
                            shorten(draft_.policy.commands[example.rule].pattern.text())),
                "change the pattern or the example");
  }
}

void Loader::join_accepted(const policy::Policy& accepted) {
  draft_.policy = join_versions(accepted, std::move(draft_.policy));
  if (locked_unconfined_) lock();
  for (std::size_t at = 0; at < draft_.policy.conditions.size(); ++at)
    draft_.condition_indices.emplace(draft_.policy.conditions[at].text(), at);
}

void Loader::forget_files() {
  std::erase_if(by_key_, [](const auto& entry) { return is_absolute(entry.first); });
}

std::vector<const eval::Global*> Loader::tests() const {
  std::vector<const eval::Global*> found;
  for (const LoadedModule& loaded : modules_) {
    for (const eval::Global& global : loaded.module->globals) {
      if (global.name.starts_with("test_") && global.value.is(eval::Kind::function) &&
          !global.loaded)
        found.push_back(&global);
    }
  }
  return found;
}

void Loader::run_test(const eval::Global& test, Oracle oracle) {
  draft_.is_closed = true;
  reader_ = &named_reader_;
  oracle_ = std::move(oracle);
  interpreter_.run(test);
}

std::unique_ptr<Loader> load_text(const std::string& name, std::string text, LoadOptions options) {
  auto loader = std::make_unique<Loader>(std::move(options));
  loader->add_text(name, std::move(text));
  return loader;
}

}  // namespace vaultc::load
