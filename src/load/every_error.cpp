#include "load/every_error.hpp"

#include <limits>

#include "ast/walk.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "eval/resolver.hpp"
#include "load/embedded.hpp"
#include "parser/recovery.hpp"

namespace vaultc::load {
namespace {

// Finds the errors of one file without running it.
class FileCheck {
 public:
  FileCheck(const Loader& loader, const Source& source) : loader_(loader), source_(source) {}

  std::vector<Diagnostic> errors() {
    const eval::Heap::Use use(heap_);
    parser::Recovery recovery = parser::parse_with_recovery(source_, [&](ast::Block block) {
      for (ast::Statement& statement : block) add(statement);
    });
    if (!recovery.errors.empty()) first_syntax_error_ = recovery.errors[0].location.begin;
    // A `return` may seem misplaced only because its `def` was left out.
    if (!recovery.kept_blocks)
      std::erase_if(faults_,
                    [](const Diagnostic& fault) { return fault.code == ErrorCode::syntax; });
    if (recovery.reached_end && is_resolved_) find_unknown_names(recovery);
    faults_.resize(std::min(faults_.size(), parser::error_limit));
    std::ranges::move(faults_, std::back_inserter(recovery.errors));
    return std::move(recovery.errors);
  }

  // Running cannot have got further.
  std::uint32_t first_syntax_error() const { return first_syntax_error_; }

 private:
  void add(ast::Statement& statement) {
    if (!is_resolved_) return;
    try {
      eval::resolve(statement, module_, &faults_);
    } catch (const Error&) {
      is_resolved_ = false;  // past a limit, which loading reports
      return;
    }
    ast::walk_each<ast::Expression>(statement, [&](const ast::Expression& name) {
      if (name.kind == ast::Expression::Kind::name &&
          name.binding.scope == ast::Binding::Scope::global)
        global_uses_.emplace_back(name.binding.index, name.span);
    });
    if (statement.kind == ast::Statement::Kind::load) check_load(statement);
  }

  void check_load(const ast::Statement& statement) {
    const std::string& name = statement.operands[0].text;
    const eval::Module* loaded = known_module(name);
    for (std::size_t at = 2; loaded != nullptr && at < statement.operands.size(); at += 2) {
      const ast::Expression& wanted = statement.operands[at];
      if (!loaded->exported(wanted.text) && faults_.size() < parser::error_limit)
        faults_.push_back(loaded->missing_export(name, wanted).diagnostic());
    }
  }

  // One that the failed load got through, or one of the standard library's.
  const eval::Module* known_module(const std::string& name) {
    constexpr std::string_view standard = "@std//";
    const bool is_standard = name.starts_with(standard);
    const std::string_view folder = parent_path(source_.name());
    const std::string shown =
        name.starts_with('@') || folder == "." ? name : child_path(folder, name);
    if (is_standard && !has_text(name, "private/") &&
        find_embedded(name.substr(standard.size())) != nullptr)
      library_.add_embedded(name.substr(standard.size()));
    for (const LoadedModule& loaded : (is_standard ? library_ : loader_).modules()) {
      if (loaded.source->name() == shown) return loaded.module;
    }
    return nullptr;
  }

  void find_unknown_names(const parser::Recovery& recovery) {
    const std::vector<std::string_view> builtins = loader_.interpreter().builtin_names();
    for (const auto& [index, span] : global_uses_) {
      const eval::Global& global = module_.globals[index];
      const auto holds_it = [begin = span.begin](const Span& place) {
        return place.begin <= begin && begin < place.end;
      };
      if (global.definition.source != nullptr || contains(builtins, global.name) ||
          recovery.maybe_bound.contains(global.name) ||
          std::ranges::any_of(recovery.unsure, holds_it))
        continue;
      if (faults_.size() >= parser::error_limit) return;
      faults_.push_back(loader_.interpreter().unknown_name(span, module_).diagnostic());
    }
  }

  const Loader& loader_;
  const Source& source_;
  Loader library_;
  eval::Heap heap_;
  eval::Module module_;
  std::vector<Diagnostic> faults_;
  std::vector<std::pair<std::uint32_t, Span>> global_uses_;
  bool is_resolved_ = true;
  std::uint32_t first_syntax_error_ = std::numeric_limits<std::uint32_t>::max();
};

bool has_finished(const Loader& loader, const Source& source) {
  return std::ranges::count(loader.modules(), &source, &LoadedModule::source) > 0;
}

}  // namespace

std::vector<Diagnostic> every_error(const Loader& loader, const Diagnostic& failure) {
  std::vector<Diagnostic> all;
  bool has_failure = false;
  for (const std::shared_ptr<const Source>& source : loader.policy().sources) {
    if (source->is_embedded() || has_finished(loader, *source)) continue;
    FileCheck check(loader, *source);
    std::vector<Diagnostic> errors = check.errors();
    if (!has_failure && failure.location.file == source->name()) {
      has_failure = true;
      const std::uint32_t begin = failure.location.begin;
      const auto begin_of = [](const Diagnostic& error) { return error.location.begin; };
      if (const auto same = std::ranges::find(errors, begin, begin_of); same != errors.end()) {
        same->notes = failure.notes;
      } else if (begin < check.first_syntax_error()) {
        errors.push_back(failure);
      } else {
        std::ranges::min_element(errors, {}, begin_of)->notes = failure.notes;
      }
    }
    std::ranges::stable_sort(errors, {},
                             [](const Diagnostic& error) { return error.location.begin; });
    std::ranges::move(errors, std::back_inserter(all));
  }
  if (!has_failure) all.push_back(failure);
  return all;
}

}  // namespace vaultc::load
