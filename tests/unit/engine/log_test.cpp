#include <doctest/doctest.h>

#include <fstream>
#include <random>

#include "base/text.hpp"
#include "engine/log/reading.hpp"
#include "host/files.hpp"
#include "lint/secrets.hpp"
#include "policy/pattern.hpp"
#include "support/scratch_folder.hpp"

namespace vaultc::engine {
namespace {

std::string stored_in(const std::vector<std::string>& files) {
  std::string text;
  for (const std::string& file : files) text += host::read_file(file);
  return text;
}

TEST_CASE("a session's log keeps its newest lines, in order, within its cap") {
  const testing::ScratchFolder home;
  const LogCaps caps{.file_size = 100, .session_size = 400, .total_size = 10'000};
  const SessionLogs logs(home.path(), "/project", caps);
  logs.append("quiet", "its only line\n");
  std::string written;
  for (int number = 0; number < 300; ++number) {
    const std::string line = "line " + std::to_string(number) + "\n";
    logs.append("busy", line);
    written += line;
    const std::string kept = stored_in(logs.files("busy"));
    REQUIRE(written.ends_with(kept));
    REQUIRE(kept.size() <= caps.session_size);
    REQUIRE(kept.size() >= std::min<std::size_t>(written.size(), caps.session_size / 2));
  }
  CHECK(stored_in(logs.files("quiet")) == "its only line\n");
}

TEST_CASE("all sessions' logs together have a cap too") {
  const testing::ScratchFolder home;
  const SessionLogs logs(home.path(), "/project", {.file_size = 100, .total_size = 500});
  for (int number = 0; number < 20; ++number)
    logs.append(std::to_string(number), std::string(99, 'x') + "\n");
  CHECK(stored_in(logs.files(std::nullopt)).size() == 500);
}

TEST_CASE("a log that is followed gives each line once, however it is cut") {
  const testing::ScratchFolder folder;
  std::mt19937 random(20);
  std::string whole;
  std::vector<std::string> commands;
  for (int number = 0; number < 40; ++number) {
    commands.push_back(std::to_string(number) + std::string(random() % 20'000, 'x'));
    whole += R"({"version":1,"event":"exit","command":")" + commands.back() + "\"}\n";
  }
  LogReader reader({}, {.files = {folder.write("log")}, .follows = true});
  std::vector<std::string> seen;
  for (std::size_t size = 0; size < whole.size();) {
    const std::string piece = whole.substr(size, random() % 300'000);
    size += piece.size();
    std::ofstream(folder / "log", std::ios::app) << piece;
    reader.read([&](const LogRecord& record) { seen.push_back(record.command); });
  }
  CHECK(seen == commands);
  CHECK(reader.damaged_lines() == 0);
}

TEST_CASE("secrets are found as by one plain expression, and masking leaves none") {
  const policy::Wildcard model = policy::Wildcard::regex(
      R"(.*(\b(gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|sk-|[sr]k_live_|AIza|hf_)[\w-]{16,})"
      R"(|\bA[KS]IA[A-Z0-9]{16}|\beyJ[\w-]{10,}\.eyJ|(?i:bearer) [\w.~+/-]{16,})"
      R"(|(?i:token|secret|password|api[_-]?key)[=:] ?[\w+/-]{12,}|://[^/:@ $]+:[^/@ $]{6,}@).*)");
  const std::string body = "MADE0UP1MADE2UP3";
  const std::vector<std::string_view> pieces = split(
      "ghp_,gho_,ghu_,ghs_,ghr_,github_pat_,glpat-,npm_,xoxb-,sk-,rk_live_,AIza,hf_,AKIA,ASIA,eyJ,"
      ".eyJ,BEARER ,Token=,secret: ,password=,API-KEY:,://me:,@, ,x,'",
      ',');
  std::mt19937 random(20);
  int secrets = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto count = 1 + random() % 5; count > 0; --count)
      text += random() % 3 == 0 ? body : pieces[random() % pieces.size()];
    const bool is_secret = std::ranges::any_of(text, is_digit) && model.matches(text);
    REQUIRE_MESSAGE(lint::looks_secret(text) == is_secret, text);
    if (!is_secret) continue;
    ++secrets;
    const std::string masked = lint::with_secrets_masked(text);
    REQUIRE_MESSAGE(has_text(masked, lint::mask), text);
    REQUIRE_MESSAGE(!lint::looks_secret(replace_all(masked, lint::mask, " ")), text);
  }
  CHECK(secrets > 300);
  CHECK(lint::with_secrets_masked("A_TOKEN=\"" + body + "!x\" make") ==
        "A_TOKEN=\"[hidden]\" make");
}

}  // namespace
}  // namespace vaultc::engine
