#include "editor/names.hpp"

#include "ast/walk.hpp"
#include "base/text.hpp"
#include "load/embedded.hpp"
#include "load/organisation.hpp"

namespace vaultc::editor {
namespace {

std::optional<Definition> named(const std::vector<Definition>& definitions, std::string_view name) {
  const auto found = std::ranges::find(definitions, name, &Definition::name);
  return found == definitions.end() ? std::nullopt : std::optional(*found);
}

Span word_around(const Source& source, std::uint32_t offset) {
  Span word{&source, offset, offset};
  const std::string& text = source.text();
  while (word.begin > 0 && is_name_character(text[word.begin - 1])) --word.begin;
  while (word.end < text.size() && is_name_character(text[word.end])) ++word.end;
  return word;
}

bool precedes_equals(const Span& word) {
  const std::string_view rest = std::string_view(word.source->text()).substr(word.end);
  const std::string_view next = rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size()));
  return next.starts_with('=') && !next.starts_with("==");
}

// As one in an f-string's field is, though a rough token has it inside a string.
bool is_name_in_tree(const Outline& outline, const Span& word) {
  bool found = false;
  ast::walk_each<ast::Expression>(outline.statements(), [&](const ast::Expression& expression) {
    found |= expression.kind == ast::Expression::Kind::name && expression.span == word;
  });
  return found;
}

std::optional<std::size_t> parameter_for(const CallSite& call, const Help& help) {
  using Role = ast::Parameter::Kind;
  for (std::size_t at = 0; at < help.parameters.size(); ++at) {
    const ParameterHelp& parameter = help.parameters[at];
    const bool is_by_position =
        call.keywords.empty() && (parameter.kind == Role::extra ||
                                  (parameter.kind == Role::ordinary && at == call.position));
    const bool is_by_name = parameter.name == call.keyword || parameter.kind == Role::extra_named;
    if (call.keyword.empty() ? is_by_position : is_by_name) return at;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Help> Meaning::help() const {
  if (definition.function == nullptr) return std::nullopt;
  return help_for(*definition.function, *outline);
}

std::string Meaning::markdown() const {
  const std::optional<Help> function = help();
  return function ? function->markdown() : code_block(shorten(definition.whole.text()));
}

Names::Names(const Scene& scene)
    : scene_(scene),
      document_(scene.document.path, scene.document.text),
      builtins_(std::string(builtins_name), std::string(builtins_text())) {}

const Outline* Names::module(const std::string& name) {
  if (const auto known = modules_.find(name); known != modules_.end()) return &known->second;
  if (name.starts_with(standard_prefix)) {
    const load::EmbeddedModule* embedded = load::find_embedded(name.substr(standard_prefix.size()));
    if (embedded == nullptr) return nullptr;
    return &modules_.try_emplace(name, name, std::string(embedded->text)).first->second;
  }
  if (is_absolute(name) || contains(name, '\0')) return nullptr;
  try {
    const bool is_orgs = name.starts_with(load::org_prefix);
    const UnsavedFiles files(
        scene_, is_orgs ? UnsavedFiles::Reach::anywhere : UnsavedFiles::Reach::project);
    load::Reader reader(files);
    const std::string path = is_orgs ? load::find_org_module(name.substr(load::org_prefix.size()),
                                                             scene_.options.load.user_home, reader)
                                           .path
                                     : child_path(parent_path(scene_.document.path), name);
    return &modules_.try_emplace(name, normal_path(path, "/"), reader.read(path)).first->second;
  } catch (const Error&) {
    return nullptr;  // the diagnostics say why
  }
}

std::optional<Meaning> Names::exported(const std::string& module_name, std::string_view name) {
  const Outline* outline = module(module_name);
  if (outline == nullptr) return std::nullopt;
  const std::optional<Definition> found = named(outline->exports(), name);
  return found ? std::optional(Meaning{*found, outline}) : std::nullopt;
}

Meaning Names::follow(const Definition& definition) {
  Meaning own{definition, &document_};
  if (definition.kind != Definition::Kind::loaded) return own;
  return exported(definition.module, definition.original).value_or(own);
}

std::optional<Meaning> Names::find(std::string_view name, std::uint32_t offset) {
  if (const std::optional<Definition> own = named(document_.visible_at(offset), name))
    return follow(*own);
  const std::optional<Definition> builtin = named(builtins_.globals(), name);
  return builtin ? std::optional(Meaning{*builtin, &builtins_}) : std::nullopt;
}

std::optional<Signature> Names::signature(const CallSite& call, std::uint32_t offset) {
  const std::optional<Meaning> meaning = find(call.function, offset);
  const std::optional<Help> help = meaning ? meaning->help() : std::nullopt;
  if (!help) return std::nullopt;
  return Signature{.help = *help, .parameter = parameter_for(call, *help)};
}

std::optional<Reference> Names::reference_in_load(const ast::Statement& load,
                                                  std::uint32_t offset) {
  const ast::Expression& name = load.operands[0];
  const Outline* outline = module(name.text);
  if (outline == nullptr) return std::nullopt;
  if (touches(name.span, offset)) {
    std::vector<std::string> names;
    for (const Definition& each : outline->exports()) names.push_back(each.name);
    return Reference{.span = name.span,
                     .target = {.source = &outline->source()},
                     .markdown = code_block("# Exports " + join(names, ", "))};
  }
  for (std::size_t at = 1; at < load.operands.size(); ++at) {
    if (!touches(load.operands[at].span, offset)) continue;
    const std::optional<Meaning> meaning = exported(name.text, load.operands[at + at % 2].text);
    if (meaning)
      return Reference{load.operands[at].span, meaning->definition.span, meaning->markdown()};
  }
  return std::nullopt;
}

std::optional<Reference> Names::reference_to_parameter(const Span& word,
                                                       std::string_view function) {
  const std::optional<Meaning> meaning = find(function, word.begin);
  const std::optional<Help> help = meaning ? meaning->help() : std::nullopt;
  if (!meaning || !help) return std::nullopt;
  for (std::size_t at = 0; at < help->parameters.size(); ++at) {
    const ParameterHelp& parameter = help->parameters[at];
    if (parameter.name != word.text()) continue;
    return Reference{.span = word,
                     .target = meaning->definition.function->parameters[at].span,
                     .markdown = code_block(parameter.label) + "\n" +
                                 (parameter.text.empty() ? help->text : parameter.text) + "\n",
                     .is_argument = true};
  }
  return std::nullopt;
}

std::optional<Reference> Names::reference_at(std::uint32_t offset) {
  for (const ast::Statement& statement : document_.statements()) {
    if (statement.kind == ast::Statement::Kind::load && touches(statement.span, offset))
      return reference_in_load(statement, offset);
  }
  const Span word = word_around(document_.source(), offset);
  if (!is_identifier(word.text())) return std::nullopt;
  const Place place = place_at(scene_.document.text, word.end);
  const bool is_plain_code = place.medium == Place::Medium::code && !place.follows_dot;
  if (!is_plain_code && !is_name_in_tree(document_, word)) return std::nullopt;
  if (place.call && !place.call->function.empty() && place.call->is_argument_empty &&
      precedes_equals(word))
    return reference_to_parameter(word, place.call->function);
  const std::optional<Meaning> meaning = find(word.text(), word.begin);
  if (!meaning) return std::nullopt;
  return Reference{word, meaning->definition.span, meaning->markdown()};
}

}  // namespace vaultc::editor
