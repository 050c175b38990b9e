#include "cli/sarif.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"
#include "host/environment.hpp"
#include "lint/descriptions.hpp"

namespace vaultc::cli {
namespace {

constexpr const char* root_name = "%SRCROOT%";

Json artifact_location(const std::string& file, const std::string& root) {
  const std::string whole = normal_path(file, host::current_folder());
  const std::string path =
      child_path(host::locate(std::string(parent_path(whole))).path, base_name(whole));
  if (!is_within(parent_path(path), root)) return {{"uri", file_uri(whole)}};
  return {{"uri", percent_encoded(path.substr(child_path(root, "x").size() - 1))},
          {"uriBaseId", root_name}};
}

Json sarif_rule(const Diagnostic& found) {
  const lint::Description description = lint::description_of(found.code);
  return {{"id", name_of(found.code)},
          {"shortDescription", {{"text", description.summary}}},
          {"fullDescription", {{"text", description.detail}}},
          {"help", {{"text", description.help}}},
          {"defaultConfiguration", {{"level", name_of(found.severity)}}}};
}

Json sarif_result(const Diagnostic& found, std::ptrdiff_t rule_index, const std::string& root) {
  const Json region = {{"startLine", std::max(found.location.line, 1U)},
                       {"startColumn", std::max(found.location.column, 1U)}};
  const Json place = {{"artifactLocation", artifact_location(found.location.file, root)},
                      {"region", region}};
  return {{"ruleId", name_of(found.code)},
          {"ruleIndex", rule_index},
          {"level", name_of(found.severity)},
          {"message", {{"text", found.message + (found.fix.empty() ? "" : "; " + found.fix)}}},
          {"locations", Json::array({{{"physicalLocation", place}}})}};
}

}  // namespace

std::string to_sarif(std::span<const lint::Finding> findings, const std::string& root) {
  Json results = Json::array();
  Json rules = Json::array();
  std::vector<ErrorCode> codes;
  for (const lint::Finding& finding : findings) {
    const Diagnostic& found = finding.diagnostic;
    if (!contains(codes, found.code)) {
      codes.push_back(found.code);
      rules.push_back(sarif_rule(found));
    }
    results.push_back(
        sarif_result(found, std::ranges::find(codes, found.code) - codes.begin(), root));
  }
  const std::string root_uri = file_uri(root) + (root.ends_with('/') ? "" : "/");
  const Json run = {
      {"tool", {{"driver", {{"name", "vaultc"}, {"version", VAULTC_VERSION}, {"rules", rules}}}}},
      {"originalUriBaseIds", {{root_name, {{"uri", root_uri}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"results", results}};
  return dump_json({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}}) +
         "\n";
}

}  // namespace vaultc::cli
