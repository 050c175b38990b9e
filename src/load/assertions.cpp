#include "load/assertions.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "load/argument.hpp"

namespace vaultc::load {
namespace {

eval::Value verify(const Oracle& oracle, Question question, const Argument& expected,
                   const Argument& during = {}) {
  if (!oracle)
    throw Error(ErrorCode::assertion_outside_test,
                "an assertion belongs in a function named test_...", "`vaultc test` runs those");
  if (during) question.during = during.command();
  eval::spend(1000);
  const Answer answer = oracle(question);
  if (answer.decision == expected.decision()) return eval::Value::none();
  Error error(ErrorCode::assertion,
              format_text("`{}` is {}, not {}", shorten(join(question.words, " ")),
                          name_of(answer.decision), name_of(expected.decision())));
  for (const std::string_view line : split(answer.explanation, '\n'))
    error.diagnostic().notes.push_back({.message = std::string(line)});
  throw error;
}

}  // namespace

void define_assertions(eval::Interpreter& interpreter, const Oracle& oracle) {
  using Kind = Question::Kind;
  interpreter.define("assert_command", [&](eval::Call& call) {
    const auto [command, decision] = unpack(call, {"command", "decision"});
    return verify(oracle, {Kind::command, command.command()}, decision);
  });
  interpreter.define("assert_child", [&](eval::Call& call) {
    const auto [command, decision] = unpack(call, {"command", "decision"});
    return verify(oracle, {Kind::child, command.command()}, decision);
  });
  interpreter.define("assert_script", [&](eval::Call& call) {
    const auto [script, decision] = unpack(call, {"script", "decision"});
    return verify(oracle, {Kind::script, {script.string()}}, decision);
  });
  interpreter.define("assert_host", [&](eval::Call& call) {
    const auto [host, decision, during] = unpack(call, {"host", "decision", "during?"});
    return verify(oracle, {Kind::host, {host.string()}}, decision, during);
  });
  interpreter.define("assert_request", [&](eval::Call& call) {
    const auto [request, decision, during] = unpack(call, {"request", "decision", "during?"});
    return verify(oracle, {Kind::request, {request.string()}}, decision, during);
  });
  interpreter.define("assert_path", [&](eval::Call& call) {
    const auto [path, access, decision, during] =
        unpack(call, {"path", "access", "decision", "during?"});
    return verify(oracle, {Kind::path, {path.string()}, access.access()}, decision, during);
  });
}

}  // namespace vaultc::load
