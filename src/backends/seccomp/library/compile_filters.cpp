// Runs at build time, and writes the constant tables that default_filters.cpp includes.

#include "backends/seccomp/library/library.hpp"
#include "base/format.hpp"
#include "base/table_writer.hpp"

namespace {

using namespace vaultc;
using access::UnlistedSyscall;
using seccomp::Notices;

std::vector<seccomp::Options> every_choice_of_options() {
  std::vector<seccomp::Options> all;
  for (const Notices notices :
       {Notices::none, Notices::changes, Notices::starts, Notices::everything}) {
    for (const bool internet : {false, true}) {
      for (const bool local : {false, true})
        all.push_back({.refuse_internet_sockets = internet,
                       .refuse_unix_sockets = local,
                       .notices = notices});
    }
  }
  return all;
}

std::string filter_tables() {
  std::string filters;
  std::string instructions;
  std::size_t count = 0;
  for (const UnlistedSyscall unlisted : {UnlistedSyscall::fail, UnlistedSyscall::kill}) {
    for (const seccomp::Options& options : every_choice_of_options()) {
      const seccomp::Code code = make_with_library(verdicts_of({.unlisted = unlisted}, options));
      filters += format_text(
          "{{access::UnlistedSyscall{{{}}}, {{native_architecture, {}, {}, Notices{{{}}}}}, {}, "
          "{}}},\n",
          static_cast<int>(unlisted), static_cast<int>(options.refuse_internet_sockets),
          static_cast<int>(options.refuse_unix_sockets), static_cast<int>(options.notices), count,
          code.size());
      for (const seccomp::Instruction& step : code)
        instructions += format_text("{{Opcode{{{}}}, {}, {}, {}}},\n",
                                    static_cast<int>(step.opcode), static_cast<int>(step.if_true),
                                    static_cast<int>(step.if_false), step.operand);
      count += code.size();
    }
  }
  return "constexpr DefaultFilter filter_table[] = {\n" + filters +
         "};\nconstexpr Instruction instruction_table[] = {\n" + instructions + "};\n";
}

}  // namespace

int main(int count, char** arguments) {
  return count == 2 ? write_tables(arguments[1], filter_tables) : EXIT_FAILURE;
}
