#pragma once

// A document, loaded as `lint` would load it once saved. Starlark can start no program, and no
// `test_*` function is called.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "editor/documents.hpp"
#include "lint/lint.hpp"

namespace vaultc::editor {

// A finding, at a place in the document.
struct Problem {
  lint::Finding finding;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  bool is_elsewhere = false;  // in a file that this place loads or calls

  std::string message() const;  // with the fix and the example
};

class Evaluation {
 public:
  explicit Evaluation(const Scene& scene);

  const Scene& scene() const { return scene_; }
  const compile::ProjectContext& context() const { return settings_.context; }
  // Null if the document does not load.
  const policy::Policy* policy() const { return failure_ ? nullptr : &loader_.policy(); }

  std::vector<Problem> problems() const;

 private:
  const Scene& scene_;
  lint::Settings settings_;
  load::Loader loader_;
  std::optional<Diagnostic> failure_;
};

struct TestOutcome {
  bool has_passed = false;
  std::string message;
};

// Runs one `test_*` function as `vaultc test` would, with what is not saved yet.
TestOutcome run_test(const Scene& scene, const std::string& name);

}  // namespace vaultc::editor
