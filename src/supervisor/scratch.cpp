#include "supervisor/scratch.hpp"

#include "exec/common/layer_store.hpp"
#include "host/files.hpp"

namespace vaultc::supervisor {
namespace {

bool is_real_grant(const plan::Plan& plan, const plan::Place& place) {
  // Every command has the workspace, so none sees it through a layer.
  return place.can(access::Access::write) && place.backing != plan::Backing::scratch &&
         place.backing != plan::Backing::temporary && !is_within(place.path, plan.workspace);
}

bool made_on_host(const std::string& folder) {
  try {
    host::make_folders(folder);
    return true;
  } catch (const Error&) {
    return false;  // the command's own attempt fails then, and says why
  }
}

}  // namespace

ScratchFolders::ScratchFolders(const plan::Plan& plan, const recipe::Recipe& recipe,
                               exec::Sandbox& sandbox)
    : plan_(plan), store_(recipe.layer_store), sandbox_(sandbox), awaited_(recipe.later_layers) {
  for (const std::string& folder : plan.scratch_folders) {
    const auto is_inside = [&](const plan::Place& place) {
      return is_real_grant(plan, place) && is_within(place.path, folder);
    };
    if (is_real_grant(plan, *plan.place_of(folder)) || std::ranges::any_of(plan.places, is_inside))
      really_writable_.push_back(folder);
  }
}

bool ScratchFolders::prepare_for(const exec::Call& call, exec::Listener& listener) {
  const bool makes_folder = call.kind == exec::Call::Kind::make_folder;
  const bool only_reads =
      call.kind == exec::Call::Kind::read || call.kind == exec::Call::Kind::execute;
  if (call.path.empty() || only_reads) return false;
  // Most calls are in the workspace, and are spared a second look at the disk.
  const bool may_matter = makes_folder || !really_writable_.empty() || is_awaited(call.path);
  if (!may_matter || (awaited_.empty() && really_writable_.empty())) return false;

  const exec::Found target = listener.find(call, call.path, exec::LastLink::keep);
  note_real_write(target.path);
  if (!is_awaited(target.path)) return false;
  const bool was_missing = target.status.kind == FileKind::missing;
  const bool is_on_the_way = std::ranges::any_of(
      awaited_, [&](const recipe::Layer& layer) { return is_within(layer.folder, target.path); });
  if (is_on_the_way && !(makes_folder && target.has_parent)) return false;
  add_layers_for(target.path);
  if (!is_on_the_way || !was_missing || !made_on_host(target.path)) return false;
  listener.conclude(call, 0);
  return true;
}

bool ScratchFolders::is_awaited(const std::string& path) const {
  return std::ranges::any_of(awaited_, [&](const recipe::Layer& layer) {
    return is_within(path, layer.folder) || is_within(layer.folder, path);
  });
}

// The layer comes first: a command that finds the folder must find that too.
void ScratchFolders::add_layers_for(const std::string& path) {
  std::erase_if(awaited_, [&](const recipe::Layer& layer) {
    if (!is_within(path, layer.folder)) return false;
    if (exec::put_to_use(store_, layer) && made_on_host(layer.folder))
      sandbox_.add_layer(exec::plain_folder(store_, layer), layer.folder);
    return true;
  });
}

void ScratchFolders::note_real_write(const std::string& path) {
  if (!is_real_grant(plan_, *plan_.place_of(path))) return;
  for (const std::string& folder : really_writable_) {
    if (is_within(path, folder) && written_.insert(folder).second)
      exec::retire(store_, recipe::layer_for(folder));
  }
}

void ScratchFolders::retire_written_layers(bool were_calls_seen) const {
  for (const std::string& folder : really_writable_) {
    if (!were_calls_seen || written_.contains(folder))
      exec::retire(store_, recipe::layer_for(folder));
  }
}

}  // namespace vaultc::supervisor
