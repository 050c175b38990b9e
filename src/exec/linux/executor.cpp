#include "exec/common/executor.hpp"

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "exec/common/preparation.hpp"
#include "exec/linux/session.hpp"

namespace vaultc::exec {
namespace {

int launch_without_mounts(const Layers& layers, const LaunchOptions& options) {
  if (!layers.uses_landlock()) {
    throw Error("no-sandbox",
                "neither bubblewrap nor Landlock works here, so files cannot be confined",
                "`vaultc doctor` shows what is missing");
  }
  const PrivateFolder temporary;
  const plan::Plan plan = options.make_plan(temporary.path());
  prepare(plan, layers_fidelity(plan, layers), options);
  options.notice(what_is_weaker(plan, layers));
  const std::optional<int> status = Session(plan, layers, options).run();
  if (!status) throw Error("sandbox", "the sandbox could not be made");
  return *status;
}

}  // namespace

plan::Platform native_platform() { return plan::Platform::gnu_linux; }

int launch(const LaunchOptions& options) {
  constexpr int attempt_limit = 4;
  plan::Plan plan = options.make_plan("/tmp");
  Layers layers = hoped_for_layers(plan, options);
  for (int attempt = 1; layers.bubblewrap; ++attempt) {
    prepare(plan, layers_fidelity(plan, layers), options);
    if (const std::string weaker = what_is_weaker(plan, layers); !weaker.empty())
      options.notice(weaker);
    Session session(plan, layers, options);
    if (const std::optional<int> status = session.run()) return *status;
    if (attempt == attempt_limit)
      throw Error("sandbox", "the sandbox could not be made: " + session.complaint(),
                  "`vaultc doctor` tests each layer");
    // Only a probe that fails gives a layer up: what the Plan holds, a command may have planted.
    // Otherwise a file may have gone since the Plan was made.
    layers = probed_layers(layers);
    plan = options.make_plan("/tmp");
  }
  return launch_without_mounts(layers, options);
}

void serve_if_helper(std::span<char*> words) {
  if (words.size() != 3 || words[1] != init_argument) return;
  finish_child([&] {
    run_init(
        unpack_order(read_all(parse_number<int>(words[2]).value_or(-1), SIZE_MAX - 1).value()));
  });
}

}  // namespace vaultc::exec
