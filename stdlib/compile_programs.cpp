// Runs at build time: evaluates private/programs.star, and writes the constant tables that
// src/programs/program.cpp includes.
//
// A mistake in the data must stop the build, or it would turn a safeguard off. This refuses an
// unknown field, a repeated name, and an option that a field names but `options` does not list.
// Traits, effects and kinds are written out as enumerators, so the compiler refuses unknown ones.

#include <cstdio>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/interpreter.hpp"
#include "eval/table.hpp"
#include "parser/parser.hpp"

namespace {

using namespace vaultc;
using eval::refuse_value;
using eval::Value;

enum class Type : std::uint8_t { words, option_names, number, traits, choice, commands, rewrites };

struct Field {
  std::string_view name;
  Type type = Type::words;
  std::string_view enum_name;  // for a choice
};

// In the order of `Program`, as designated initialisers must be.
constexpr Field program_fields[] = {
    {"options"},
    {"traits", Type::traits},
    {"commands", Type::commands},
    {"depth", Type::number},
    {"harmless", Type::option_names},
    {"unsafe", Type::option_names},
    {"aliasing"},
    {"also_runs", Type::rewrites},
    {"implies", Type::rewrites},
    {"kinds", Type::rewrites},
    {"default_option", Type::option_names},
    {"default_unless", Type::option_names},
    {"reads", Type::choice, "Reads"},
    {"read_options", Type::option_names},
    {"list_options", Type::option_names},
    {"read_operands", Type::number},
    {"runs", Type::choice, "Runs"},
    {"own_operands", Type::number},
    {"run_options", Type::option_names},
    {"script_options", Type::option_names},
    {"script_settings"},
    {"shell_options", Type::option_names},
    {"idle_options", Type::option_names},
    {"placeholder_options", Type::option_names},
    {"append_options", Type::option_names},
    {"network", Type::choice, "Network"},
    {"url_options", Type::option_names},
    {"port_options", Type::option_names},
    {"rerouting_options", Type::option_names},
    {"rerouting_settings"},
    {"effect", Type::choice, "Effect"},
    {"name_options", Type::option_names},
};

using Fields = std::map<std::string, Value, std::less<>>;

Value named_arguments(eval::Call& call) {
  Value fields = make_table(eval::Kind::dict);
  for (const auto& [name, value] : call.arguments.named)
    fields.as<eval::Table>().put(Value::string(name), value);
  return fields;
}

// In written order.
std::vector<std::pair<std::string, Value>> entries_of(const Value& dict) {
  if (!dict.is(eval::Kind::dict)) refuse_value("a dict is needed here");
  std::vector<std::pair<std::string, Value>> entries;
  dict.as<eval::Table>().each([&](const Value& key, const Value& value) {
    entries.emplace_back(expect_string(key, "a key"), value);
  });
  return entries;
}

// A string stands for the options alone.
Fields fields_of(const Value& entry) {
  if (entry.is(eval::Kind::string)) return {{"options", entry}};
  Fields fields;
  for (const auto& [name, value] : entries_of(entry)) {
    if (std::ranges::find(program_fields, name, &Field::name) == std::end(program_fields))
      refuse_value("a program has no field " + name);
    fields.emplace(name, value);
  }
  return fields;
}

std::string enumerator(std::string_view enum_name, std::string_view value) {
  return format_text("{}::{}", enum_name, replace_all(value, "-", "_"));
}

// A reading names each option by its first spelling, so no other would ever be found.
void check_option_names(std::string_view names, const Fields& fields) {
  std::set<std::string_view> listed;
  if (const auto options = fields.find("options"); options != fields.end()) {
    for (const std::string_view group : split_words(options->second.text()))
      listed.insert(group.substr(0, group.find_first_of("|=?")));
  }
  for (const std::string_view name : split_words(names)) {
    if (name.starts_with('-') && !listed.contains(name))
      refuse_value(format_text("{} is not the first spelling of a listed option", name));
  }
}

class Tables {
 public:
  void add_program(const std::string& names, const Value& entry) {
    const std::size_t row = programs_.size();
    programs_.emplace_back();
    fill_row(row, names, entry);
    for (const std::string_view name : split_words(names)) {
      if (!rows_by_name_.emplace(name, row).second)
        refuse_value(format_text("{} has two entries", name));
    }
  }

  void add_variables(std::string_view kind, std::string_view globs) {
    variables_.push_back(
        format_text("{{{}, {}}}", enumerator("VariableKind", kind), word_list(globs)));
  }

  void add_hazards(std::string_view kind, std::string_view commands) {
    for (const std::string_view command : split(commands, ','))
      hazards_.push_back(
          format_text("{{{}, {}}}", enumerator("HazardKind", kind), word_list(command)));
  }

  std::string source_text() {
    std::vector<std::string> index;
    index.reserve(rows_by_name_.size());
    for (const auto& [name, row] : rows_by_name_)
      index.push_back(format_text("{{{}, {}}}", word_list(name), row));
    const auto table = [](std::string_view declaration, const std::vector<std::string>& rows) {
      return format_text("constexpr {}[] = {{\n{}}};\n", declaration, join(rows, ",\n"));
    };
    return format_text("constexpr char word_table[] = R\"words({})words\";\n", words_) +
           table("Program program_table", programs_) + table("Rewrite rewrite_table", rewrites_) +
           table("NamedProgram index_table", index) + table("Hazard hazard_table", hazards_) +
           table("VariableGlobs variable_table", variables_);
  }

 private:
  void fill_row(std::size_t row, const std::string& names, const Value& entry) {
    const Fields fields = fields_of(entry);
    std::string text = "{.names = " + word_list(names);
    for (const Field& field : program_fields) {
      const auto found = fields.find(field.name);
      if (found == fields.end()) continue;
      if (field.type == Type::option_names)
        check_option_names(expect_string(found->second, field.name), fields);
      text += format_text(", .{} = {}", field.name, initialiser(field, found->second));
    }
    programs_[row] = text + "}";
  }

  std::string initialiser(const Field& field, const Value& value) {
    switch (field.type) {
      case Type::words:
      case Type::option_names: return word_list(expect_string(value, field.name));
      case Type::number: return std::to_string(expect_int(value, field.name));
      case Type::traits: return traits(expect_string(value, field.name));
      case Type::choice: return enumerator(field.enum_name, expect_string(value, field.name));
      case Type::commands: return commands(value);
      case Type::rewrites: return rewrites(value);
    }
    return {};
  }

  std::string word_list(std::string_view text) {
    const std::vector<std::string_view> parts = split_words(text);
    const std::string list = join(std::vector<std::string>(parts.begin(), parts.end()), " ");
    if (!has_text(words_, list)) words_ += list;
    return format_text("{{{}, {}}}", words_.find(list), list.size());
  }

  static std::string traits(std::string_view names) {
    std::vector<std::string> all;
    for (const std::string_view name : split_words(names)) all.push_back(enumerator("Trait", name));
    return "{" + join(all, ", ") + "}";
  }

  std::string commands(const Value& dict) {
    const auto entries = entries_of(dict);
    const std::size_t first = programs_.size();
    programs_.resize(first + entries.size());
    std::set<std::string_view> seen;
    for (std::size_t at = 0; at < entries.size(); ++at) {
      for (const std::string_view name : split_words(entries[at].first)) {
        if (!seen.insert(name).second) refuse_value(format_text("{} has two entries", name));
      }
      fill_row(first + at, entries[at].first, entries[at].second);
    }
    return format_text("{{{}, {}}}", first, entries.size());
  }

  // Commas separate the several things that one key stands for.
  std::string rewrites(const Value& dict) {
    const std::size_t first = rewrites_.size();
    for (const auto& [from, targets] : entries_of(dict)) {
      for (const std::string_view to : split(expect_string(targets, from), ','))
        rewrites_.push_back(format_text("{{{}, {}}}", word_list(from), word_list(to)));
    }
    return format_text("{{{}, {}}}", first, rewrites_.size() - first);
  }

  std::string words_;
  std::vector<std::string> programs_;
  std::vector<std::string> rewrites_;
  std::vector<std::string> hazards_;
  std::vector<std::string> variables_;
  std::map<std::string, std::size_t> rows_by_name_;
};

std::string compile(const Source& source) {
  eval::Interpreter interpreter({});
  Tables tables;
  interpreter.define("command", named_arguments);
  interpreter.define("program", [&](eval::Call& call) {
    if (call.arguments.positional.size() != 1) refuse_value("a program needs one string of names");
    tables.add_program(expect_string(call.arguments.positional[0], "names"), named_arguments(call));
    return Value::none();
  });
  interpreter.define("variables", [&](eval::Call& call) {
    for (const auto& [kind, globs] : call.arguments.named)
      tables.add_variables(kind, expect_string(globs, kind));
    return Value::none();
  });
  interpreter.define("hazards", [&](eval::Call& call) {
    for (const auto& [kind, commands] : call.arguments.named)
      tables.add_hazards(kind, expect_string(commands, kind));
    return Value::none();
  });
  parser::Parser parser(source);
  interpreter.run([&] { return parser.next(); });
  return tables.source_text();
}

}  // namespace

int main(int count, char** arguments) {
  std::ifstream input(count == 3 ? arguments[1] : "");
  if (!input) {
    std::fputs("usage: compile_programs programs.star OUTPUT\n", stderr);
    return EXIT_FAILURE;
  }
  std::ostringstream text;
  text << input.rdbuf();
  try {
    const std::string tables = compile(Source(arguments[1], text.str()));
    std::ofstream output(arguments[2]);
    return (output << tables).flush() ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const Error& error) {
    std::fputs(render(error.diagnostic()).c_str(), stderr);
    return EXIT_FAILURE;
  }
}
