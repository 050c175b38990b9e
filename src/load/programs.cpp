#include "load/programs.hpp"

#include "base/text.hpp"
#include "eval/interpreter.hpp"
#include "eval/table.hpp"
#include "load/embedded.hpp"
#include "parser/parser.hpp"

namespace vaultc::load {
namespace {

using eval::Value;
using programs::Program;

constexpr std::pair<std::string_view, std::string Program::*> text_fields[] = {
    {"options", &Program::options},
    {"traits", &Program::traits},
    {"harmless", &Program::harmless},
    {"unsafe", &Program::unsafe},
    {"aliasing", &Program::aliasing},
    {"runs", &Program::runs},
    {"run_options", &Program::run_options},
    {"script_options", &Program::script_options},
    {"shell_options", &Program::shell_options},
    {"idle_options", &Program::idle_options},
    {"placeholder_options", &Program::placeholder_options},
    {"append_options", &Program::append_options},
    {"network", &Program::network},
    {"url_options", &Program::url_options},
    {"port_options", &Program::port_options},
    {"rerouting_options", &Program::rerouting_options},
    {"rerouting_settings", &Program::rerouting_settings},
    {"effect", &Program::effect},
    {"name_options", &Program::name_options}};

std::string_view data() { return find_embedded("private/programs.star")->lean_text; }

struct Entry {
  std::string_view names;
  std::size_t offset = 0;
};

const std::vector<Entry>& entries() {
  static const std::vector<Entry> found = [] {
    constexpr std::string_view opening = "\nprogram(\"";
    const std::string_view text = data();
    std::vector<Entry> all;
    for (std::size_t at = 0; (at = text.find(opening, at)) != std::string_view::npos; ++at) {
      const std::string_view rest = text.substr(at + opening.size());
      all.push_back({rest.substr(0, rest.find('"')), at + 1});
    }
    return all;
  }();
  return found;
}

Value fields_of(eval::Call& call) {
  Value fields = make_table(eval::Kind::dict);
  for (const auto& [name, value] : call.arguments.named)
    fields.as<eval::Table>().put(Value::string(name), value);
  return fields;
}

Program make_program(const std::string& names, const Value& fields) {
  Program program{.names = names};
  if (fields.is(eval::Kind::string)) return {.names = names, .options = fields.text()};
  fields.as<eval::Table>().each([&](const Value& key, const Value& value) {
    const std::string& field = key.text();
    if (field == "commands") {
      value.as<eval::Table>().each([&](const Value& name, const Value& entry) {
        program.commands.push_back(make_program(name.text(), entry));
      });
    } else if (field == "depth" || field == "skip") {
      (field == "depth" ? program.depth : program.skip) = expect_int(value, field);
    } else {
      const auto* known =
          std::ranges::find(text_fields, field, [](const auto& pair) { return pair.first; });
      if (known == std::end(text_fields)) eval::refuse_value("a program has no field " + field);
      program.*known->second = replace_all(expect_string(value, field), "\n", " ");
    }
  });
  return program;
}

// Runs the statement at `offset`, which calls `name`.
void run_entry(std::size_t offset, std::string_view name,
               const std::function<void(eval::Call&)>& receive) {
  const Source source("@std//private/programs.star",
                      std::string(data().substr(offset, data().find("\n\n", offset) - offset)));
  eval::Interpreter interpreter({});
  interpreter.define("command", fields_of);
  interpreter.define(name, [&](eval::Call& call) {
    receive(call);
    return Value::none();
  });
  parser::Parser parser(source);
  interpreter.run([&] { return parser.next(); });
}

std::optional<Program> load_program(std::string_view name) {
  const auto entry = std::ranges::find_if(
      entries(), [&](const Entry& candidate) { return is_listed(candidate.names, name); });
  if (entry == entries().end()) return std::nullopt;
  Program program;
  run_entry(entry->offset, "program",
            [&](eval::Call& call) { program = make_program(std::string(name), fields_of(call)); });
  return program;
}

programs::VariableLore load_variables() {
  programs::VariableLore lore;
  run_entry(data().find("variables("), "variables", [&](eval::Call& call) {
    const auto globs = [](const Value& list) {
      const std::vector<std::string_view> words = split_words(list.text());
      return std::vector<std::string>(words.begin(), words.end());
    };
    const auto [harmless, influential, steering, hiding] =
        call.unpack({"harmless", "influential", "steering", "hiding"});
    lore = {globs(harmless), globs(influential), globs(steering), globs(hiding)};
  });
  return lore;
}

}  // namespace

programs::Programs& programs() {
  static programs::Programs known(load_program, load_variables);
  return known;
}

const std::vector<Hazard>& hazards() {
  static const std::vector<Hazard> all = [] {
    std::vector<Hazard> found;
    run_entry(data().find("hazards("), "hazards", [&](eval::Call& call) {
      for (const auto& [kind, commands] : call.arguments.named) {
        for (const std::string_view command : split(commands.text(), ',')) {
          const std::vector<std::string_view> words = split_words(command);
          found.push_back({kind, {words.begin(), words.end()}});
        }
      }
    });
    return found;
  }();
  return all;
}

std::vector<std::string_view> program_names() {
  std::vector<std::string_view> names;
  for (const Entry& entry : entries())
    std::ranges::copy(split_words(entry.names), std::back_inserter(names));
  return names;
}

}  // namespace vaultc::load
