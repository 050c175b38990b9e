// Runs at build time: evaluates private/base.star, and writes the constant tables that
// base_profile.cpp includes. What the tables cannot hold stops the build, or it would be lost.

#include "base/format.hpp"
#include "base/table_writer.hpp"
#include "base/text.hpp"
#include "load/loader.hpp"

namespace {

using namespace vaultc;

class Tables {
 public:
  explicit Tables(const policy::Policy& base) : text_(base.sources.at(0)->text()) {
    const Source& source = *base.sources[0];
    const bool is_plain = base.sources.size() == 1 && base.conditions.empty() &&
                          base.executables.empty() &&
                          base.rule_count == base.paths.size() + base.variables.size() &&
                          std::ranges::none_of(base.paths, &policy::PathRule::is_scratch);
    if (!is_plain)
      throw file_error(
          source.name(), ErrorCode::bad_value,
          "only `path_rule` and `env_rule` fit here, with no `when`, `scratch` or `load`");
    source_ = "constexpr Slice source_name = " + add_text(source.name()) + ";\n" +
              "constexpr Slice source_text = " + add_text(source.text()) + ";\n";
    for (const policy::PathRule& rule : base.paths) add_path(rule, summary(rule, base));
    for (const policy::VariableRule& rule : base.variables)
      variables_ += add_rule(rule, rule.name, summary(rule, base)) + ",\n";
  }

  std::string source_text() const {
    return "constexpr char text_table[] = " + string_literal(text_) + ";\n" + source_ +
           "constexpr Slice exception_table[] = {" + join(exceptions_, ", ") + "};\n" +
           "constexpr MadePathRule path_table[] = {\n" + paths_ + "};\n" +
           "constexpr MadeRule variable_table[] = {\n" + variables_ + "};\n";
  }

 private:
  static std::string slice(std::size_t first, std::size_t size) {
    return "{" + std::to_string(first) + ", " + std::to_string(size) + "}";
  }

  static std::string slice(const Span& span) { return slice(span.begin, span.end - span.begin); }

  std::string add_text(const std::string& text) {
    if (!has_text(text_, text)) text_ += text;
    return slice(text_.find(text), text.size());
  }

  std::string add_rule(const policy::Rule& rule, const std::string& subject,
                       const std::string& summary) {
    const std::vector<std::string> fields = {
        std::to_string(rule.id.number),
        format_text("Decision::{}", name_of(rule.decision)),
        rule.standing == policy::Standing::base ? "Standing::base" : "Standing::protection",
        add_text(subject),
        add_text(rule.justification),
        add_text(summary),
        slice(rule.call),
        slice(rule.statement)};
    return "{" + join(fields, ", ") + "}";
  }

  void add_path(const policy::PathRule& rule, const std::string& summary) {
    paths_ += "{" + add_rule(rule, rule.path, summary) + ", {";
    for (const std::string& name : rule.access.names()) paths_ += "Access::" + name + ", ";
    paths_ += "}, " + slice(exceptions_.size(), rule.unless.size()) + "},\n";
    for (const std::string& path : rule.unless) exceptions_.push_back(add_text(path));
  }

  std::string text_;
  std::string source_;
  std::vector<std::string> exceptions_;
  std::string paths_;
  std::string variables_;
};

std::string base_tables() {
  load::Loader loader;
  loader.add_embedded("private/base.star", policy::Standing::base);
  const auto guards_the_policy = [](const policy::PathRule& rule) {
    return rule.justification == policy::own_files_justification;
  };
  if (std::ranges::none_of(loader.policy().paths, guards_the_policy))
    throw Error(ErrorCode::internal, "no rule of the base profile has `own_files_justification`");
  return Tables(loader.policy()).source_text();
}

}  // namespace

int main(int count, char** arguments) {
  return count == 2 ? write_tables(arguments[1], base_tables) : EXIT_FAILURE;
}
