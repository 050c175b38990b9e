#include "cli/engine_options.hpp"
#include "editor/lsp/server.hpp"

namespace vaultc::cli {
namespace {

int serve_editor(const Arguments& arguments) {
  if (!arguments.operands.empty()) throw_usage("`lsp` takes no file; the editor names them");
  return editor::serve(engine_options(arguments));
}

}  // namespace

Command lsp_command() {
  return {.name = "lsp",
          .summary = "serve an editor, as a language server",
          .usage = "[--stdio]",
          .details =
              "An editor starts this, and speaks the Language Server Protocol on its standard "
              "input\nand output. Exits with 0 after `shutdown`, else 1.",
          .options = {{"stdio", "", "changes nothing; some editors pass it"}, home_option},
          .example = "vaultc lsp",
          .run = serve_editor};
}

}  // namespace vaultc::cli
