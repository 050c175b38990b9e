#pragma once

// Deals with the protected names that no mount can hold, after they have changed: those that were
// missing at launch, and links. What the command made is set aside. What the user made stays, and
// is guarded from then on.

#include <chrono>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "backends/recipe/recipe.hpp"
#include "plan/events.hpp"
#include "supervisor/suspicion.hpp"

namespace vaultc::supervisor {

struct Swept {
  std::vector<plan::FileNews> news;
  std::vector<recipe::Guard> new_guards;
};

class Sweep {
 public:
  // Before the command starts.
  explicit Sweep(const plan::Plan& plan);

  // `suspicion` is null where the command's calls cannot be seen.
  Swept look(Suspicion* suspicion);
  // Costs more, so it is for the end.
  std::vector<plan::FileNews> nested_repositories() const;

 private:
  struct Watched {
    plan::Watch watch;
    bool was_out_of_sight = false;  // in a folder that we could not enter
    bool had_its_folder = false;
  };

  bool has_changed(const Watched& watched) const;
  // False if the name needs no more watching.
  bool deal_with(const Watched& watched, Blame blame, Swept& swept);
  std::set<std::string> pattern_matches() const;
  // Guards each new submodule's config, or sets it aside if it is no longer as we wrote it.
  void check_made_configs(Deeds& deeds, Swept& swept) const;
  void report_later_files(const std::vector<std::string>& paths, Swept& swept);
  void adopt(const std::string& path, Swept& swept) const;
  bool set_aside(const std::string& path, Swept& swept) const;

  const plan::Plan& plan_;
  std::vector<Watched> watched_;
  std::set<std::string> known_matches_;
  std::set<std::string> reported_later_files_;
  std::chrono::nanoseconds started_ = std::chrono::system_clock::now().time_since_epoch();
};

}  // namespace vaultc::supervisor
