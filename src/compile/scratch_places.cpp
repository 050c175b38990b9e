#include "compile/scratch_places.hpp"

#include <set>

namespace vaultc::compile {
namespace {

// Each costs a launch a third of a millisecond.
constexpr std::size_t most_layers = 64;

class ScratchFinder {
 public:
  ScratchFinder(plan::Plan& plan, const ProjectContext& context, Resolver& resolver,
                std::span<const std::string> obstacles)
      : plan_(plan), context_(context), resolver_(resolver), obstacles_(obstacles) {}

  void run() {
    for (const access::PathEntry& entry : plan_.files.entries()) {
      if (plan_.is_learning && entry.is_scratch && entry.pattern.root == plan_.home)
        cover(plan_.home, entry.rule);
    }
    // The folders inside it then need no layers of their own, for which they would have to exist.
    const bool has_whole_home = folders_.contains(plan_.home);
    for (const access::PathEntry& entry : plan_.files.entries()) {
      if (has_whole_home && is_within(entry.pattern.root, plan_.home)) continue;
      if (entry.is_scratch && entry.links == access::Links::none)
        cover(entry.pattern.root, entry.rule);
    }
    plan_.scratch_folders.assign(folders_.begin(), folders_.end());
    for (plan::Place& place : plan_.places) {
      if (!is_covered(place.path) || !plan_.files.writes_to_scratch(place.path)) continue;
      place.backing = plan::Backing::scratch;
      place.allowed.add(access::Access::write);
      // It is made on the way to that one. A layer that came later would cover the real grant.
      if (place.kind == FileKind::missing && holds_place_to_create(place.path))
        place.kind = FileKind::folder;
    }
  }

 private:
  bool holds_place_to_create(std::string_view folder) const {
    return std::ranges::any_of(plan_.places, [&](const plan::Place& place) {
      return place.backing == plan::Backing::created && is_within(place.path, folder);
    });
  }

  bool is_covered(std::string_view path) const {
    return std::ranges::any_of(folders_,
                               [&](const std::string& folder) { return is_within(path, folder); });
  }

  bool holds_obstacle(const std::string& folder) const {
    return std::ranges::any_of(obstacles_, [&](const std::string& obstacle) {
      return obstacle != folder && is_within(obstacle, folder);
    });
  }

  void cover(const std::string& folder, const access::RuleRef& rule) {
    const FileKind kind = resolver_.resolve(folder).kind;
    const bool is_the_kernels =
        is_within(folder, "/proc") || is_within(folder, "/dev") || is_within(folder, "/sys");
    if (folders_.size() == most_layers || is_the_kernels) return;
    if (kind != FileKind::folder && kind != FileKind::missing) return;
    // What is missing from the private temporary folder can simply be made there.
    if (kind == FileKind::missing && is_within(folder, plan_.temporary_folder)) return;
    if (holds_obstacle(folder)) return cover_pieces(folder, rule);

    folders_.insert(folder);
    const auto next = std::ranges::lower_bound(plan_.places, folder, {}, &plan::Place::path);
    const bool is_a_place = next != plan_.places.end() && next->path == folder;
    if (!is_a_place && plan_.files.writes_to_scratch(folder))
      plan_.places.insert(
          next,
          {.path = folder, .kind = kind, .allowed = plan_.files.allowed(folder), .rules = {rule}});
  }

  void cover_pieces(const std::string& folder, const access::RuleRef& rule) {
    std::set<std::string> pieces;
    context_.disk->list(folder, [&](const host::FolderEntry& entry) {
      if (entry.kind == FileKind::folder) pieces.insert(child_path(folder, entry.name));
    });
    for (const std::string& piece : pieces) {
      if (plan_.files.allowed(piece).has(access::Access::read)) cover(piece, rule);
    }
  }

  plan::Plan& plan_;
  const ProjectContext& context_;
  Resolver& resolver_;
  std::span<const std::string> obstacles_;
  std::set<std::string> folders_;
};

}  // namespace

void add_scratch_places(plan::Plan& plan, const ProjectContext& context, Resolver& resolver,
                        std::span<const std::string> obstacles) {
  ScratchFinder(plan, context, resolver, obstacles).run();
}

}  // namespace vaultc::compile
