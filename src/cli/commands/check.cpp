#include <unistd.h>

#include "base/arena.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/verdict_output.hpp"
#include "engine/engine.hpp"
#include "engine/judging/private_addresses.hpp"

namespace vaultc::cli {
namespace {

constexpr std::size_t batch_line_limit = std::size_t{32} << 20;
constexpr std::size_t batch_chunk_size = std::size_t{64} << 10;
constexpr int exit_bad_line = 2;

judge::Verdict judge_line(const engine::Engine& engine, std::string_view line) {
  const Json request = parse_json(line, "standard input");
  const auto script = request.find("shell");
  const auto words = request.find("argv");
  if (script != request.end() && words == request.end() && script->is_string())
    return engine.judge().script(script->get_ref<const std::string&>());
  if (words == request.end() || script != request.end() || !words->is_array() || words->empty() ||
      !std::all_of(words->begin(), words->end(), std::mem_fn(&Json::is_string))) {
    throw file_error("standard input", ErrorCode::bad_request,
                     R"(a line must be {"argv": [WORDS]} or {"shell": TEXT})");
  }
  return engine.judge().command(words->get<std::vector<std::string>>());
}

// A bad line gets a line too, so that answers stay in step with questions.
int check_batch(const engine::Engine& engine) {
  int status = 0;
  std::uint32_t number = 0;
  const auto answer = [&](std::string_view line) {
    const ArenaScope arena;
    ++number;
    try {
      if (!trim(line).empty()) print(to_json_line(judge_line(engine, line)));
    } catch (Error& error) {
      error.diagnostic().location.line = number;
      print(error_json(error.diagnostic()));
      report(error.diagnostic());
      status = exit_bad_line;
    }
  };
  std::string pending;
  std::vector<char> chunk(batch_chunk_size);
  for (ssize_t size = 0;
       flush_output() && (size = read(STDIN_FILENO, chunk.data(), chunk.size())) != 0;) {
    if (size < 0) throw_system_error("read standard input");
    const std::vector<std::string_view> lines =
        split({chunk.data(), static_cast<std::size_t>(size)}, '\n');
    for (const std::string_view line : std::span(lines).first(lines.size() - 1))
      answer(pending.empty() ? line : std::exchange(pending, {}).append(line));
    if (pending.append(lines.back()).size() > batch_line_limit)
      throw Error(ErrorCode::limit, "a line is longer than 32 MiB");
  }
  answer(pending);
  return status;
}

template <typename Result>
int show(const Result& result, const Arguments& arguments) {
  print(arguments.wants_json() ? to_json_line(result) : to_text(result));
  return exit_code_of(result.decision);
}

int check_host(const engine::Engine& engine, const std::string& endpoint,
               const policy::Conditions& conditions, const Arguments& arguments) {
  const access::Ruling ruling = engine.judge_host(endpoint, conditions);
  const std::optional<engine::AddressRemark> remark = remark_on_addresses(
      engine, endpoint, conditions,
      arguments.has("resolve") ? engine::Lookup::name_server : engine::Lookup::hosts_file);
  if (!remark) return show(ruling, arguments);
  if (arguments.wants_json()) {
    Json answer = parse_json(to_json_line(ruling), "ruling");
    answer["note"] = {
        {"message", remark->text}, {"address", remark->address}, {"fix", remark->remedy}};
    print_json(answer);
  } else {
    const std::string fix = remark->remedy.empty() ? "" : ": " + remark->remedy;
    print(to_text(ruling) + printable("  but " + remark->text + fix) + "\n");
  }
  return exit_code_of(ruling.decision);
}

int check(const Arguments& arguments) {
  const auto questions = std::ranges::count_if(arguments.options, [](const auto& option) {
    return is_listed("shell host request read write batch", option.first);
  });
  const bool is_command_question = arguments.has("shell") || arguments.has("batch");
  if (questions > 1 || (arguments.command.empty() ? questions == 0 : is_command_question)) {
    throw_usage("say one thing to check",
                "give `-- COMMAND`, --shell, --host, --request, --read, --write or --batch");
  }
  engine::Options options = engine_options(arguments);
  options.only_checks = true;
  options.supervised = arguments.has("sandbox");
  const engine::Engine& engine = open_engine(std::move(options));
  mention_trust(engine);
  if (arguments.has("batch")) return check_batch(engine);
  if (const auto script = arguments.value("shell"))
    return show(engine.judge().script(*script), arguments);
  if (questions == 0) return show(engine.judge().command(arguments.command), arguments);

  const policy::Conditions conditions = engine.conditions_of(arguments.command);
  if (const auto host = arguments.value("host"))
    return check_host(engine, *host, conditions, arguments);
  if (const auto request = arguments.value("request"))
    return show(engine.judge_request(*request, conditions), arguments);
  const access::Access access =
      arguments.has("read") ? access::Access::read : access::Access::write;
  return show(engine.judge_path(arguments.value(name_of(access)).value_or(""), access, conditions),
              arguments);
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary = "decide a command, script, host, request or path, and say why",
      .usage =
          "[POLICY] -- COMMAND...\n[POLICY] --shell TEXT\n[POLICY] --host HOST:PORT | --read "
          "PATH | --write PATH [-- COMMAND...]\n[POLICY] --request 'METHOD URL' [-- "
          "COMMAND...]\n[POLICY] --batch",
      .details =
          "Runs nothing. Exits with 0 for allow, 1 for forbidden, 3 for prompt and 2 for an "
          "error.\nA command after a host, request or path makes its `when` rules apply.",
      .options = {{"shell", "TEXT", "judge a shell script by every command in it"},
                  {"host", "HOST:PORT", "judge a connection"},
                  {"resolve", "", "with --host: ask the name server where an allowed name leads"},
                  {"request", "TEXT", "judge an HTTP request, written as METHOD URL"},
                  {"read", "PATH", "judge reading a path"},
                  {"write", "PATH", "judge writing a path"},
                  {"sandbox", "",
                   "answer as `run` would here, where programs are judged as they start"},
                  {"batch", "", "answer each JSON line of standard input with one"},
                  format_option,
                  workspace_option,
                  home_option},
      .example = "vaultc check rules.star -- git push",
      .takes_command = true,
      .run = check};
}

}  // namespace vaultc::cli
