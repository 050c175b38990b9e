#include "backends/recipe/recipe.hpp"

#include "backends/recipe/environment.hpp"
#include "backends/seatbelt/seatbelt.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace vaultc::recipe {
namespace {

// bubblewrap's time grows with the square of their number, and it takes 9,000 arguments.
constexpr std::size_t most_mounts_for_bubblewrap = 150;

bool stages_mounts(std::size_t count, const Abilities& abilities) {
  return abilities.own_namespaces && abilities.mount_attributes &&
         (abilities.staging || count > most_mounts_for_bubblewrap);
}

Network network_of(const plan::Plan& plan, const Machine& machine) {
  const bool can_redirect =
      plan.platform == plan::Platform::gnu_linux && machine.abilities.nftables;
  // A session's network is the same for all of its commands; its gateway tells them apart.
  if (machine.sharing == Sharing::namespaces && can_redirect) return Network::redirected;
  if (!has_gateway(plan, machine.abilities)) return Network::closed;
  return can_redirect ? Network::redirected : Network::proxied;
}

std::vector<PrivateFile> private_files(const Machine& machine, Network network) {
  std::vector<PrivateFile> files = machine.ssh_settings;
  if (network != Network::redirected) return files;
  if (machine.hosts_file)
    files.push_back({*machine.hosts_file,
                     format_text("127.0.0.1 localhost {}\n::1 localhost\n", machine.host_name)});
  if (machine.resolver_file)
    files.push_back({*machine.resolver_file, "nameserver 127.0.0.1\nsearch .\n"});
  return files;
}

std::vector<Guard> guards_among(std::span<const bwrap::Mount> mounts) {
  using Kind = bwrap::Mount::Kind;
  std::vector<Guard> guards;
  for (const bwrap::Mount& mount : mounts) {
    const bool hides_it = mount.kind == Kind::hidden_file || mount.kind == Kind::hidden_folder;
    if (mount.on_host_tree && (hides_it || mount.kind == Kind::read_only))
      guards.push_back({.path = mount.path, .hides_it = hides_it});
  }
  return guards;
}

// After the mounts are laid out, and before they become arguments.
void add_sources(Recipe& recipe, const plan::Plan& plan, const Machine& machine) {
  using Kind = bwrap::Mount::Kind;
  recipe.layer_store = machine.layer_store;
  for (bwrap::Mount& mount : recipe.mounts) {
    if (mount.kind == Kind::temporary && mount.path == plan.temporary_folder)
      mount.source = machine.shared_temporary_folder;
    if (mount.kind != Kind::scratch) continue;
    mount.source =
        merged_folder(machine.layer_store, recipe.layers.emplace_back(layer_for(mount.path)));
  }
  for (const plan::Place& place : plan.places) {
    const bool is_awaited =
        place.backing == plan::Backing::scratch && place.kind == FileKind::missing;
    if (is_awaited && plan.parent_of(place)->backing != plan::Backing::scratch)
      recipe.later_layers.push_back(layer_for(place.path));
  }
}

void add_mounts(Recipe& recipe, const plan::Plan& plan, const Machine& machine,
                const Wishes& wishes) {
  recipe.private_files = private_files(machine, recipe.network);
  for (const PrivateFile& file : wishes.temporary_files)
    recipe.private_files.push_back(
        {.path = child_path(own_files_folder, file.path), .content = file.content});
  std::ranges::copy(wishes.shown_files, std::back_inserter(recipe.private_files));
  bwrap::Options options{.fresh_proc = machine.abilities.fresh_proc,
                         .may_be_root = machine.may_be_root,
                         .sets_modes = machine.abilities.mount_modes,
                         // `init` ends them itself, when whoever then supervises them has gone.
                         .dies_with_parent = machine.sharing == Sharing::nothing,
                         .own_network = recipe.network == Network::closed,
                         .hidden_sockets = machine.host_sockets};
  int descriptor = first_private_descriptor;
  for (const PrivateFile& file : recipe.private_files)
    options.private_files.push_back({.path = file.path, .descriptor = descriptor++});
  recipe.mounts = bwrap::mounts(plan, options);
  add_sources(recipe, plan, machine);
  recipe.guards = guards_among(recipe.mounts);
  recipe.has_read_only_proc = machine.may_be_root || !machine.abilities.fresh_proc;
  if (machine.sharing == Sharing::namespaces) return;

  recipe.stages_mounts = stages_mounts(recipe.mounts.size(), machine.abilities);
  options.staged = recipe.stages_mounts;
  recipe.bubblewrap = {machine.bubblewrap, "--as-pid-1"};
  recipe.library_folder = machine.library_folder;
  if (!recipe.library_folder.empty()) {
    recipe.bubblewrap.insert(recipe.bubblewrap.end(),
                             {"--setenv", "LD_LIBRARY_PATH",
                              format_text("/proc/self/fd/{}", library_folder_descriptor)});
  }
  std::ranges::move(bwrap::arguments(plan, recipe.mounts, options),
                    std::back_inserter(recipe.bubblewrap));
  // By descriptor, since the policy may hide the program's own folder, and that of its libraries.
  recipe.bubblewrap.push_back(format_text("/proc/self/fd/{}", own_program_descriptor));
  recipe.bubblewrap.emplace_back(init_argument);
}

void add_filters(Confinement& confinement, const plan::Plan& plan, const Abilities& abilities,
                 seccomp::Notices notices) {
  seccomp::Options options = abilities.seccomp_options();
  confinement.filter = seccomp::to_bytes(seccomp::compile(plan, options));
  if (confinement.needs_listener) notices = std::max(notices, seccomp::Notices::starts);
  if (notices == seccomp::Notices::none || !abilities.listener ||
      !can_hand_over_listener(plan.syscalls))
    return;
  options.notices = notices;
  confinement.listening_filter = seccomp::to_bytes(seccomp::compile(plan, options));
}

// To Landlock each command is a stranger to the others. The namespaces keep the host's processes
// and abstract sockets out of reach instead.
void open_to_session(Confinement& confinement, const plan::Plan& plan) {
  if (!confinement.ruleset) return;
  confinement.ruleset->is_scoped = false;
  if ((confinement.ruleset->handled & landlock::right::reach_socket) == 0) return;
  confinement.socket_folders = {plan.workspace, plan.working_folder};
  // A folder of the host's that is shown there may hold the host's sockets.
  const bool shows_host_there = std::ranges::any_of(plan.places, [&](const plan::Place& place) {
    return place.backing != plan::Backing::temporary &&
           is_within(place.path, plan.temporary_folder);
  });
  if (!shows_host_there)
    confinement.ruleset->rules.push_back(
        {.path = plan.temporary_folder, .rights = landlock::right::reach_socket});
}

void open_later_layers(Confinement& confinement, std::span<const Layer> layers) {
  for (const Layer& layer : layers) confinement.later_layers.push_back(layer.name);
  for (const access::Access access :
       {access::Access::read, access::Access::write, access::Access::execute})
    confinement.later_rights |= landlock::rights_for(access) & confinement.ruleset.value().handled;
}

void add_linux_layers(Recipe& recipe, const plan::Plan& plan, const Machine& machine,
                      const Wishes& wishes) {
  const Abilities& abilities = machine.abilities;
  recipe.confinement.needs_listener = wishes.judges_starts;
  recipe.marks_sockets = !plan.host_scopes.empty();
  if (recipe.network == Network::redirected && machine.sharing != Sharing::namespaces)
    recipe.redirects = recipe.marks_sockets ? nftables::shared_redirects()
                                            : nftables::redirects(plan.hosts, plan.published_ports);
  if (abilities.mounts) add_mounts(recipe, plan, machine, wishes);
  if (abilities.uses_landlock())
    recipe.confinement.ruleset = landlock::compile(plan, abilities.landlock_options());
  if (recipe.confinement.ruleset && abilities.mounts &&
      (!wishes.temporary_files.empty() || !wishes.shown_files.empty()))
    recipe.confinement.ruleset->rules.push_back(
        {.path = std::string(own_files_folder), .rights = landlock::right::read_file});
  if (recipe.confinement.ruleset) open_later_layers(recipe.confinement, recipe.later_layers);
  if (machine.sharing == Sharing::namespaces) open_to_session(recipe.confinement, plan);
  if (abilities.seccomp) add_filters(recipe.confinement, plan, abilities, wishes.notices);
}

void require_shown_files(const Recipe& recipe, const Wishes& wishes) {
  for (const PrivateFile& file : wishes.shown_files) {
    const bool is_shown = std::ranges::any_of(recipe.mounts, [&](const bwrap::Mount& mount) {
      return mount.kind == bwrap::Mount::Kind::private_file && mount.path == file.path;
    });
    if (is_shown) continue;
    if (!recipe.abilities.mounts)
      throw Error(ErrorCode::no_sandbox, "a whole agent can be confined only with bubblewrap",
                  "`vaultc doctor` shows what is missing");
    throw Error(ErrorCode::sandbox, "the policy hides " + file.path + ", where the hook must be");
  }
}

}  // namespace

Layer layer_for(const std::string& folder) {
  return {.folder = folder, .name = format_text("{:016x}", std::hash<std::string>{}(folder))};
}

std::string merged_folder(const std::string& layer_store, const Layer& layer) {
  return format_text("{}/used/{}/merged", layer_store, layer.name);
}

Recipe make_recipe(const plan::Plan& plan, const Machine& machine, const Wishes& wishes) {
  Recipe recipe{.abilities = machine.abilities,
                .working_folder = plan.working_folder,
                .confinement = {.command = plan.command},
                .network = network_of(plan, machine)};
  for (const plan::Place& place : plan.places) {
    if (place.backing == plan::Backing::created) recipe.folders_to_make.push_back(place.path);
  }

  const bool is_macos = plan.platform == plan::Platform::macos;
  std::optional<std::uint16_t> proxy;
  if (recipe.network == Network::proxied) proxy = is_macos ? machine.gateway_port : proxy_port;
  recipe.confinement.environment =
      command_environment(plan, machine.environment, proxy, wishes.git_settings);

  if (is_macos) {
    recipe.profile = seatbelt::compile(plan, proxy.value_or(0));
  } else {
    add_linux_layers(recipe, plan, machine, wishes);
  }
  require_shown_files(recipe, wishes);
  for (const auto& [name, value] : wishes.variables)
    set_variable(recipe.confinement.environment, name, value);
  return recipe;
}

}  // namespace vaultc::recipe
