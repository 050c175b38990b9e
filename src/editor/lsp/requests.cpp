#include "editor/lsp/requests.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"
#include "editor/completion.hpp"
#include "editor/format/format.hpp"
#include "editor/lsp/messages.hpp"
#include "editor/quick_fixes.hpp"
#include "editor/rule_report.hpp"

namespace vaultc::editor {
namespace {

constexpr std::string_view run_test_command = "vaultc.runTest";
constexpr std::size_t problems_fixed_at_once = 10;  // each fix may load the policy again

// The protocol's numbers.
enum class SymbolKind : std::uint8_t { function = 12, variable = 13, object = 19 };
enum class ItemKind : std::uint8_t {
  method = 2,
  function = 3,
  variable = 6,
  module = 9,
  property = 10,
  value = 12,
  keyword = 14,
};

struct Request {
  const Scene& scene;
  const Json& params;
  Lines lines{scene.document.text};
  std::string notifications;  // to send before the result

  std::uint32_t offset() const { return offset_at(lines, params.at("position")); }
  Json range(const Span& span) const { return range_json(lines, span.begin, span.end); }
  Json edit(const Edit& edit) const {
    return {{"range", range_json(lines, edit.begin, edit.end)}, {"newText", edit.text}};
  }
};

Json markup(const std::string& text) { return {{"kind", "markdown"}, {"value", text}}; }

MessageType type_of(Severity severity) {
  if (severity == Severity::note) return MessageType::info;
  return severity == Severity::error ? MessageType::error : MessageType::warning;
}

Json problem_json(const Lines& lines, const Problem& problem) {
  const Diagnostic& found = problem.finding.diagnostic;
  return {{"range", range_json(lines, problem.begin, problem.end)},
          {"severity", type_of(found.severity)},
          {"code", name_of(found.code)},
          {"source", "vaultc"},
          {"message", problem.message()}};
}

std::string published(const Document& document, const std::vector<Problem>& problems) {
  const Lines lines(document.text);
  Json list = Json::array();
  for (const Problem& problem : problems) list.push_back(problem_json(lines, problem));
  return notification(
      "textDocument/publishDiagnostics",
      {{"uri", document.uri}, {"version", document.version}, {"diagnostics", std::move(list)}});
}

Json on_hover(Request& request) {
  Names names(request.scene);
  const std::optional<Reference> reference = names.reference_at(request.offset());
  std::string text = reference ? reference->markdown : "";
  // What the rule does comes first, since a builtin's help is long.
  if (!(reference && reference->is_argument) && names.document().is_in_call(request.offset())) {
    const std::string rules = report_rules_at(Evaluation(request.scene), request.offset());
    text.insert(0, rules.empty() || text.empty() ? rules : rules + "\n---\n\n");
  }
  if (text.empty()) return nullptr;
  Json result = {{"contents", markup(std::string(trim(text)))}};
  if (reference) result["range"] = request.range(reference->span);
  return result;
}

Json on_definition(Request& request) {
  Names names(request.scene);
  const std::optional<Reference> reference = names.reference_at(request.offset());
  if (!reference) return nullptr;
  const Span& target = reference->target;
  const std::string& name = target.source->name();
  const std::string uri =
      name == request.scene.document.path
          ? request.scene.document.uri
          : file_uri(is_absolute(name) ? name
                                       : copy_of_built_in(*target.source, request.scene.options));
  return {{"uri", uri},
          {"range", range_json(Lines(target.source->text()), target.begin, target.end)}};
}

ItemKind item_kind(Completion::Kind kind) {
  switch (kind) {
    case Completion::Kind::argument: return ItemKind::property;
    case Completion::Kind::value: return ItemKind::value;
    case Completion::Kind::variable: return ItemKind::variable;
    case Completion::Kind::function: return ItemKind::function;
    case Completion::Kind::method: return ItemKind::method;
    case Completion::Kind::module: return ItemKind::module;
    case Completion::Kind::keyword: break;
  }
  return ItemKind::keyword;
}

Json on_completion(Request& request) {
  Names names(request.scene);
  const std::uint32_t offset = request.offset();
  const Completions found = complete(names, offset);
  Json items = Json::array();
  for (const Completion& each : found.items) {
    Json item = {{"label", each.label},
                 {"kind", item_kind(each.kind)},
                 {"sortText", format_text("{:06}", items.size())},
                 {"textEdit",
                  request.edit({found.begin, offset, each.text.empty() ? each.label : each.text})}};
    if (!each.detail.empty()) item["detail"] = each.detail;
    if (!each.markdown.empty()) item["documentation"] = markup(each.markdown);
    if (each.load) item["additionalTextEdits"] = Json::array({request.edit(*each.load)});
    items.push_back(std::move(item));
  }
  return {{"isIncomplete", false}, {"items", std::move(items)}};
}

Json on_signature_help(Request& request) {
  Names names(request.scene);
  const Place place = place_at(request.scene.document.text, request.offset());
  const std::optional<Signature> found =
      place.call ? names.signature(*place.call, request.offset()) : std::nullopt;
  if (!found) return nullptr;
  const std::string_view label = found->help.signature;
  Json parameters = Json::array();
  for (const ParameterHelp& parameter : found->help.parameters) {
    const std::size_t begin = count_utf16_units(label.substr(0, parameter.label_begin));
    parameters.push_back({{"label", {begin, begin + count_utf16_units(parameter.label)}},
                          {"documentation", markup(parameter.text)}});
  }
  const Json signature = {
      {"label", label}, {"documentation", markup(found->help.text)}, {"parameters", parameters}};
  return {{"signatures", Json::array({signature})},
          {"activeSignature", 0},
          {"activeParameter", found->parameter.value_or(parameters.size())}};
}

Json on_symbols(Request& request) {
  constexpr std::size_t name_limit = 80;
  const Outline outline(request.scene.document.path, request.scene.document.text);
  std::multimap<std::uint32_t, Json> by_place;
  const auto add = [&](const std::string& name, SymbolKind kind, const Span& own,
                       const Span& whole) {
    by_place.emplace(own.begin, Json{{"name", name},
                                     {"kind", kind},
                                     {"range", request.range(whole)},
                                     {"selectionRange", request.range(own)}});
  };
  for (const Definition& global : outline.globals()) {
    if (global.kind != Definition::Kind::loaded)
      add(global.name, global.function != nullptr ? SymbolKind::function : SymbolKind::variable,
          global.span, global.whole);
  }
  // Most of a policy is calls, which make its rules.
  for (const ast::Statement& statement : outline.statements()) {
    if (statement.kind != ast::Statement::Kind::expression) continue;
    const ast::Expression& call = statement.operands[0];
    if (call.kind != ast::Expression::Kind::call) continue;
    const std::string_view first = call.operands.size() > 1 ? call.operands[1].span.text() : "";
    add(shorten(on_one_line(format_text("{}({})", call.operands[0].span.text(), first)),
                name_limit),
        SymbolKind::object, call.operands[0].span, statement.span);
  }
  Json symbols = Json::array();
  for (auto& [place, symbol] : by_place) symbols.push_back(std::move(symbol));
  return symbols;
}

// Of whole lines, and no more of them than differ, so that the editor keeps its cursor and marks.
Edit edit_between(std::string_view before, std::string_view after) {
  const auto same_start = std::ranges::mismatch(before, after).in1 - before.begin();
  const std::size_t begin = before.substr(0, same_start).rfind('\n') + 1;
  before.remove_prefix(begin);
  after.remove_prefix(begin);
  const auto same_end = static_cast<std::size_t>(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
      before.rbegin());
  const std::size_t line_break = before.find('\n', before.size() - same_end);
  const std::size_t end = line_break == std::string_view::npos ? before.size() : line_break + 1;
  after.remove_suffix(before.size() - end);
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(begin + end),
          std::string(after)};
}

Json on_formatting(Request& request) {
  const Document& document = request.scene.document;
  const std::optional<std::string> text = format(Source(document.path, document.text)).text;
  if (!text) return nullptr;  // the diagnostics say why
  if (*text == document.text) return Json::array();
  return Json::array({request.edit(edit_between(document.text, *text))});
}

Json on_code_action(Request& request) {
  const Json& range = request.params.at("range");
  // A cursor anywhere on a problem's line will do.
  const std::int64_t first =
      request.lines.position_of(offset_at(request.lines, range.at("start"))).line;
  const std::int64_t last =
      request.lines.position_of(offset_at(request.lines, range.at("end"))).line;
  const Evaluation evaluation(request.scene);
  Json actions = Json::array();
  std::size_t count = 0;
  for (const Problem& problem : evaluation.problems()) {
    if (request.lines.position_of(problem.end).line < first ||
        request.lines.position_of(problem.begin).line > last)
      continue;
    if (++count > problems_fixed_at_once) break;
    for (const QuickFix& fix : quick_fixes(evaluation, problem)) {
      Json changes = Json::object();
      changes[request.scene.document.uri] = Json::array({request.edit(fix.edit)});
      actions.push_back({{"title", printable(fix.title)},
                         {"kind", "quickfix"},
                         {"diagnostics", Json::array({problem_json(request.lines, problem)})},
                         {"edit", {{"changes", std::move(changes)}}}});
    }
  }
  return actions;
}

Json on_code_lens(Request& request) {
  const Document& document = request.scene.document;
  const Outline outline(document.path, document.text);
  Json lenses = Json::array();
  for (const Definition& global : outline.globals()) {
    if (global.function == nullptr || !global.name.starts_with("test_")) continue;
    const Json command = {{"title", "Run " + global.name},
                          {"command", run_test_command},
                          {"arguments", Json::array({document.uri, global.name})}};
    lenses.push_back({{"range", request.range(global.span)}, {"command", command}});
  }
  return lenses;
}

Json on_command(Request& request) {
  const TestOutcome outcome = run_test(request.scene, request.params.at("arguments").at(1));
  request.notifications += notification(
      "window/showMessage", {{"type", outcome.has_passed ? MessageType::info : MessageType::error},
                             {"message", outcome.message}});
  return {{"passed", outcome.has_passed}, {"message", outcome.message}};
}

using Handler = Json (*)(Request&);

Handler handler_for(std::string_view method) {
  if (method == "textDocument/hover") return on_hover;
  if (method == "textDocument/definition") return on_definition;
  if (method == "textDocument/completion") return on_completion;
  if (method == "textDocument/signatureHelp") return on_signature_help;
  if (method == "textDocument/documentSymbol") return on_symbols;
  if (method == "textDocument/formatting") return on_formatting;
  if (method == "textDocument/codeAction") return on_code_action;
  if (method == "textDocument/codeLens") return on_code_lens;
  return method == "workspace/executeCommand" ? on_command : nullptr;
}

}  // namespace

Json server_capabilities() {
  // After one lost edit, the server's text would differ from the editor's for good, and formatting
  // would then garble the file. So it asks for the whole text each time.
  constexpr int whole_text = 1;
  return {{"positionEncoding", "utf-16"},
          {"textDocumentSync", {{"openClose", true}, {"change", whole_text}, {"save", true}}},
          {"hoverProvider", true},
          {"definitionProvider", true},
          {"completionProvider", {{"triggerCharacters", Json::array({".", "\"", "/"})}}},
          {"signatureHelpProvider", {{"triggerCharacters", Json::array({"(", ",", "="})}}},
          {"documentSymbolProvider", true},
          {"documentFormattingProvider", true},
          {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}},
          {"codeLensProvider", {{"resolveProvider", false}}},
          {"executeCommandProvider", {{"commands", Json::array({run_test_command})}}}};
}

bool is_known_request(std::string_view method) { return handler_for(method) != nullptr; }

std::string answer(const Json& request, const Documents& open, const engine::Options& options) {
  const Json& id = request.at("id");
  try {
    const Json& params = request.at("params");
    const Handler handler = handler_for(request.at("method").get<std::string>());
    if (handler == on_command && params.at("command") != run_test_command)
      return refusal(id, Refusal::invalid_params, "there is no such command");
    const auto document = open.find(handler == on_command ? params.at("arguments").at(0)
                                                          : params.at("textDocument").at("uri"));
    if (document == open.end())
      return refusal(id, Refusal::invalid_params, "this document is not open");
    const Scene scene = scene_of(document->second, open, options);
    Request asked{.scene = scene, .params = params};
    const std::string result = response(id, handler(asked));
    return asked.notifications + result;
  } catch (const Json::exception& error) {
    return refusal(id, Refusal::invalid_params, error.what());
  } catch (const std::exception& error) {
    return refusal(id, Refusal::request_failed, error.what());
  }
}

std::string diagnostics_for(const Scene& scene) {
  try {
    if (is_copy_of_built_in(scene.document.path, scene.options))
      return no_diagnostics(scene.document);
    return published(scene.document, Evaluation(scene).problems());
  } catch (const Error& error) {
    return diagnostics_of_failure(scene.document, error.diagnostic());
  }
}

std::string diagnostics_of_failure(const Document& document, const Diagnostic& failure) {
  return published(document, {{.finding = {failure}, .is_elsewhere = true}});
}

std::string no_diagnostics(const Document& document) { return published(document, {}); }

}  // namespace vaultc::editor
