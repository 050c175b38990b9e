#pragma once

// Work on a document, done in a copy of the server's process. The server goes on reading meanwhile,
// can end the work at any time, and keeps none of its memory. It has no threads, so the copy may do
// all that it could.

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "base/descriptor.hpp"

namespace vaultc::editor {

inline constexpr unsigned job_seconds_limit = 20;

class Job {
 public:
  explicit Job(const std::function<std::string()>& work);
  Job(const Job&) = delete;
  ~Job();

  // Readable when `read_more` will not wait.
  int descriptor() const { return output_.get(); }
  // False at the end.
  bool read_more();
  // After that, what the work gave; nothing if it ran out of time or crashed.
  std::optional<std::string> finish();

 private:
  bool wait_for_success();

  pid_t process_ = -1;
  Descriptor output_;
  std::string text_;
};

}  // namespace vaultc::editor
