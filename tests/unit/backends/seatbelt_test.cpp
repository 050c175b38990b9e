#include "backends/seatbelt/seatbelt.hpp"

#include <doctest/doctest.h>
#include <regex.h>

#include "backends/plans.hpp"
#include "base/strings_blob.hpp"
#include "host/files.hpp"
#include "host/process.hpp"
#include "support/scratch_folder.hpp"

using namespace vaultc;

namespace {

// A profile, as TinyScheme evaluated it.
class Profile {
 public:
  explicit Profile(const plan::Plan& plan) {
    const testing::ScratchFolder scratch;
    const std::string file =
        scratch.write("p.scm", host::read_file("tests/unit/backends/seatbelt_model.scm") +
                                   seatbelt::compile(plan));
    const std::string output =
        host::capture(std::vector<std::string>{"/usr/bin/tinyscheme", file}, {.with_errors = true})
            .output;
    words_ = unpack_strings(output).value_or(std::vector<std::string>{});
    REQUIRE_MESSAGE(!words_.empty(), output);
  }

  // The operation's own clauses are asked first, then its family's, then the default.
  bool permits(std::string_view operation, const std::string& path) {
    const std::string family = std::string(operation.substr(0, operation.rfind('-'))) + "*";
    for (const std::string_view named : {operation, std::string_view(family)}) {
      if (const std::optional<bool> answer = last_match(named, path)) return *answer;
    }
    return last_match("default", path).value_or(true);
  }

 private:
  std::optional<bool> last_match(std::string_view operation, const std::string& path) {
    std::optional<bool> answer;
    for (at_ = 0; at_ < words_.size();) {
      const bool allows = next() == "allow";
      const bool applies = next() == operation;
      if (holds(path, applies) && applies) answer = allows;
    }
    return answer;
  }

  const std::string& next() { return words_.at(at_++); }

  bool holds(const std::string& path, bool matters) {
    const std::string& kind = next();
    if (kind == "never") return false;
    if (kind == "not") return !holds(path, matters);
    if (kind == "literal") return path == next();
    if (kind == "subpath") return is_within(path, next());
    if (kind == "regex") return matches(next(), path, matters);
    bool result = kind == "all";
    while (words_.at(at_) != "end") {
      if (holds(path, matters) != (kind == "all")) result = kind != "all";
    }
    next();
    return result;
  }

  static bool matches(const std::string& expression, const std::string& path, bool matters) {
    if (!matters) return false;
    regex_t compiled{};
    REQUIRE(regcomp(&compiled, expression.c_str(), REG_EXTENDED | REG_NOSUB) == 0);
    const bool found = regexec(&compiled, path.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return found;
  }

  std::vector<std::string> words_;
  std::size_t at_ = 0;
};

}  // namespace

TEST_CASE("a Seatbelt profile answers as the Plan does") {
  for (unsigned seed = 0; seed < testing::rounds(40); ++seed) {
    testing::Dice dice(seed);
    const std::string text =
        testing::random_path_rules(dice, testing::glob_paths) + testing::random_scratch_rule(dice);
    const plan::Plan plan =
        testing::plan_of(text, plan::Platform::macos, testing::random_more_policies(dice));
    Profile profile(plan);
    for (const auto& entry : testing::some_disk().kinds) {
      const std::string path =
          entry.second == FileKind::folder ? child_path(entry.first, ".env") : entry.first;
      INFO(seed, text, path);
      const access::AccessSet allowed = plan.files.allowed(path);
      REQUIRE(profile.permits("file-read-data", path) == allowed.has(access::Access::read));
      REQUIRE(profile.permits("file-write-data", path) == allowed.has(access::Access::write));
      REQUIRE(profile.permits("process-exec", path) == allowed.has(access::Access::execute));
    }
  }
}

TEST_CASE("Seatbelt: a scratch folder can be read and not written") {
  Profile profile(
      testing::plan_of("defaults(read_outside = False)\npath_rule('~/cache', scratch = True)",
                       plan::Platform::macos));
  CHECK(profile.permits("file-read-data", "/me/cache/a/f"));
  CHECK_FALSE(profile.permits("file-write-data", "/me/cache/a/f"));
}

TEST_CASE("Seatbelt: only a published port listens, and the gateway is the only way out") {
  Profile closed(
      testing::plan_of("publish_port(3000)\nrequest_rule('a.test')", plan::Platform::macos));
  CHECK(closed.permits("network-bind", "local localhost:3000"));
  CHECK_FALSE(closed.permits("network-bind", "local localhost:3001"));
  CHECK_FALSE(closed.permits("network-outbound", "remote localhost:3128"));

  Profile open(testing::plan_of("network_rule('a.test')\ncredential_rule('a.test', from_env = 'T')",
                                plan::Platform::macos));
  CHECK(open.permits("network-outbound", "remote localhost:3128"));
  CHECK_FALSE(open.permits("network-outbound", "remote a.test:443"));
  CHECK_FALSE(open.permits("network-bind", "local localhost:3000"));
}

TEST_CASE("Seatbelt: long paths, aliases and ancestors") {
  Profile profile(testing::plan_of(
      "path_rule('/var/' + 'é\"' * 600, 'write')\npath_rule('a/b/f', 'write', 'forbidden')",
      plan::Platform::macos));
  std::string path = "/private/var/";
  for (int count = 0; count < 600; ++count) path += "é\"";
  CHECK(profile.permits("file-write-data", path));
  CHECK_FALSE(profile.permits("file-write-unlink", "/me/w/a"));
  CHECK_FALSE(profile.permits("file-write-unlink", "/me/w/.git"));
  CHECK(profile.permits("file-write-unlink", "/me/w/a/x.key"));
}

TEST_CASE("Seatbelt: no folder moves out from under a rule, and no grant becomes a link") {
  Profile profile(testing::plan_of(R"(
path_rule("**/f", decision = "forbidden")
path_rule("~/cache", "write"))",
                                   plan::Platform::macos));
  for (const char* folder : {"/me/w", "/me/w/a", "/me/w/a/b", "/me/cache"})
    CHECK_FALSE(profile.permits("file-write-unlink", folder));
  CHECK(profile.permits("file-write-unlink", "/me/cache/a"));
  CHECK(profile.permits("file-write-unlink", "/me/w/new"));
}

TEST_CASE("Seatbelt: what a grant leaves out cannot be moved into it, or the grade says so") {
  const plan::Plan plan = testing::plan_of(R"(
path_rule("~/cache", "write", unless = ["~/cache/a/later"])
path_rule("~/other", "write", unless = ["~/other/**/later"]))",
                                           plan::Platform::macos);
  Profile profile(plan);
  CHECK_FALSE(profile.permits("file-write-unlink", "/me/cache/a"));
  CHECK_FALSE(profile.permits("file-write-data", "/me/cache/a/later"));
  CHECK(profile.permits("file-write-unlink", "/me/other/a"));
  for (const plan::RuleFidelity& line : seatbelt::fidelity(plan)) {
    if (line.rule->is_written())
      CHECK((line.fidelity == plan::Fidelity::exact) == has_text(line.rule->summary, "cache"));
  }
}

TEST_CASE("Seatbelt: other names for a folder, and devices") {
  Profile profile(testing::plan_of(R"(
path_rule("/System/Volumes/Data/Users/x", decision = "forbidden")
path_rule("/v*/y", decision = "forbidden"))",
                                   plan::Platform::macos));
  for (const char* path : {"/Users/x/f", "/private/var/y", "/dev/ttys001", "/dev/bpf0"})
    CHECK_FALSE(profile.permits("file-read-data", path));
  for (const char* path : {"/private/etc/y", "/dev/null", "/dev/tty", "/dev/fd/0"})
    CHECK(profile.permits("file-read-data", path));
}
