#include "editor/completion.hpp"

#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/builtins/builtins.hpp"
#include "lexer/rough_lexer.hpp"
#include "load/embedded.hpp"

namespace vaultc::editor {
namespace {

std::vector<std::string> standard_modules() {
  std::vector<std::string> names;
  for (const load::EmbeddedModule& module : load::embedded_modules()) {
    if (!module.name.starts_with("private/"))
      names.push_back(std::string(standard_prefix).append(module.name));
  }
  return names;
}

Completion completion_for(const std::string& name, const Meaning& meaning) {
  const std::optional<Help> help = meaning.help();
  if (!help) return {.label = name};
  return {.kind = Completion::Kind::function,
          .label = name,
          .detail = help->signature,
          .markdown = help->text};
}

// Above the first load, or else below the comments that open the file.
std::uint32_t place_for_load(const Outline& document) {
  const std::string& text = document.source().text();
  for (const ast::Statement& statement : document.statements()) {
    if (statement.kind == ast::Statement::Kind::load)
      return lexer::line_begin(text, statement.span.begin);
  }
  std::uint32_t at = lexer::line_begin(text, 0);
  while (text[at] == '#' && text.find('\n', at) != std::string::npos)
    at = static_cast<std::uint32_t>(text.find('\n', at) + 1);
  return at;
}

class Completer {
 public:
  Completer(Names& names, std::uint32_t offset)
      : names_(names),
        offset_(offset),
        place_(place_at(names.document().source().text(), offset)) {}

  Completions run() {
    const bool is_code = place_.medium == Place::Medium::code;
    if (place_.medium == Place::Medium::comment) return {};
    if (is_code && place_.follows_dot) {
      add_methods();
    } else if (place_.call && place_.call->function == "load") {
      add_loadable(*place_.call);
    } else {
      if (place_.call) add_arguments(*place_.call);
      if (is_code) add_names();
    }
    return {.begin = place_.word_begin, .items = std::move(items_)};
  }

 private:
  void add(Completion item) {
    if (labels_.insert(item.label).second) items_.push_back(std::move(item));
  }

  void add_string(Completion item) {
    if (place_.medium == Place::Medium::code) item.text = starlark_quote(item.label);
    add(std::move(item));
  }

  void add_methods() {
    for (const auto& methods : {eval::string_methods(), eval::list_methods(), eval::dict_methods(),
                                eval::set_methods()}) {
      for (const eval::NamedCode& method : methods)
        add({.kind = Completion::Kind::method, .label = std::string(method.name)});
    }
  }

  void add_loadable(const CallSite& call) {
    if (call.position == 0) {
      for (std::string& name : standard_modules())
        add_string({.kind = Completion::Kind::module, .label = std::move(name)});
    } else if (const Outline* module = names_.module(std::string(call.first_string))) {
      for (const Definition& each : module->exports())
        add_string(completion_for(each.name, {each, module}));
    }
  }

  void add_arguments(const CallSite& call) {
    const std::optional<Signature> signature = names_.signature(call, offset_);
    if (!signature) return;
    const std::vector<ParameterHelp>& parameters = signature->help.parameters;
    if (signature->parameter) {
      for (std::string& choice : parameters[*signature->parameter].choices())
        add_string({.kind = Completion::Kind::value, .label = std::move(choice)});
    }
    if (place_.medium != Place::Medium::code || !call.is_argument_empty) return;
    const std::size_t given_by_position = call.position - call.keywords.size();
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      using Role = ast::Parameter::Kind;
      const ParameterHelp& parameter = parameters[at];
      const bool is_open = parameter.kind == Role::named_only ||
                           (parameter.kind == Role::ordinary && at >= given_by_position);
      if (!is_open || contains(call.keywords, parameter.name)) continue;
      items_.push_back({.kind = Completion::Kind::argument,
                        .label = parameter.name,
                        .text = parameter.name + " = ",
                        .detail = parameter.label,
                        .markdown = parameter.text});
    }
  }

  void add_names() {
    for (const Definition& own : names_.document().visible_at(offset_))
      add(completion_for(own.name, names_.follow(own)));
    for (const Definition& builtin : names_.builtins().globals())
      add(completion_for(builtin.name, {builtin, &names_.builtins()}));
    for (const std::string& name : standard_modules()) add_unloaded(name);
    for (const std::string_view keyword :
         split_words("True False None and break continue def elif else for if in lambda load not "
                     "or pass return"))
      add({.kind = Completion::Kind::keyword, .label = std::string(keyword)});
  }

  void add_unloaded(const std::string& module_name) {
    const Outline* module = names_.module(module_name);
    const std::uint32_t at =
        std::min(place_for_load(names_.document()),
                 lexer::line_begin(names_.document().source().text(), offset_));
    for (const Definition& each : module->exports()) {
      Completion item = completion_for(each.name, {each, module});
      item.detail += " from " + module_name;
      item.load = {at, at,
                   format_text("load(\"{}\", \"{}\"){}", module_name, each.name,
                               line_ending_of(names_.document().source().text()))};
      add(std::move(item));
    }
  }

  Names& names_;
  std::uint32_t offset_;
  Place place_;
  std::vector<Completion> items_;
  std::set<std::string> labels_;
};

}  // namespace

Completions complete(Names& names, std::uint32_t offset) { return Completer(names, offset).run(); }

}  // namespace vaultc::editor
