#include <doctest/doctest.h>

#include "judge/judge.hpp"
#include "load/loader.hpp"
#include "support/scratch_folder.hpp"

using namespace vaultc;
using policy::Decision;

namespace {

struct Project {
  testing::ScratchFolder scratch;
  std::unique_ptr<load::Loader> loader = load::load_text("p.star", "defaults(command = 'allow')");

  Project() {
    for (const char* name :
         {"work/.git", "work/.git/modules/lib", "work/nested/.git", "mirror.git"})
      add_repository(name);
  }

  void add_repository(const std::string& name) const {
    scratch.write(name + "/HEAD", "ref: refs/heads/main\n");
    scratch.folder(name + "/objects");
    scratch.folder(name + "/refs");
  }

  // A confined command is only flagged; an unconfined one asks.
  bool is_at_risk(const char* script, const char* folder = "work") const {
    judge::Surroundings place{
        .workspace = scratch / "work", .working_folder = scratch / folder, .git_is_guarded = true};
    const judge::Verdict confined = judge::Judge(loader->policy(), place).script(script);
    place.git_is_guarded = false;
    const judge::Verdict unconfined = judge::Judge(loader->policy(), place).script(script);
    CHECK(confined.decision == Decision::allow);
    CHECK((unconfined.decision == Decision::prompt) == confined.enters_bare_repository);
    return confined.enters_bare_repository;
  }
};

constexpr const char* unknown_places[] = {"git -C \"$d\" status", "cd $d; git status",
                                          "env -C vend git status", "GIT_DIR=vend git status",
                                          "f() { git status; }; cd vend; f"};

}  // namespace

TEST_CASE_FIXTURE(Project, "Git is at risk wherever it would find a bare repository in the tree") {
  add_repository("work/vend");
  scratch.folder("work/vend/refs/.git");  // not a repository, so Git passes over it
  scratch.link("work/shortcut", "vend/objects");
  scratch.write("work/linked/HEAD");
  scratch.write("work/linked/commondir", "../vend\n");
  for (const char* script :
       {"git -C vend status", "cd vend; git status", "git --git-dir=vend status",
        "git -C vend -C refs log", "git -C shortcut status", "git -C shortcut/.. status",
        "git -C linked status", "timeout 9 sh -c 'cd vend/refs && git diff'"})
    CHECK_MESSAGE(is_at_risk(script), script);
  CHECK(is_at_risk("git status", "work/vend/refs"));
  for (const char* script : unknown_places) CHECK_MESSAGE(is_at_risk(script), script);
  for (const char* script :
       {"git status", "git add vend", "git -C nested status", "git -C .git/modules/lib log",
        "git -C ../mirror.git log", "git commit -C vend", "cd vend; ls"})
    CHECK_FALSE_MESSAGE(is_at_risk(script), script);
}

TEST_CASE_FIXTURE(Project, "an unknown folder is no risk in a workspace that holds none") {
  for (const char* script : unknown_places) CHECK_FALSE_MESSAGE(is_at_risk(script), script);
}
