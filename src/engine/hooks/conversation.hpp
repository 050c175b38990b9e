#pragma once

// What is remembered between one conversation's uses of tools. Each thing has a small file of its
// own, since an agent uses several tools at once.

#include <optional>
#include <string>
#include <vector>

#include "host/environment.hpp"

namespace vaultc::engine {

class Conversation {
 public:
  Conversation(const host::Environment& environment, const std::string& session);

  // The folder that it was started in.
  std::optional<std::string> origin() const;
  // Unless it has one. Gives the one that holds.
  std::string set_origin(const std::string& folder) const;

  // Where the last `cd` went, unless the agent has itself moved from `agents_folder` since.
  std::optional<std::string> folder(const std::string& agents_folder) const;
  void set_folder(const std::string& agents_folder, const std::string& folder) const;

  // A file in the host's /tmp that a tool is about to write.
  void note_temporary_file(const std::string& path) const;
  // Each once. One that is not there yet stays noted. `agents_tmp` is open if the agent has a /tmp
  // of its own.
  std::vector<std::string> take_temporary_files(int agents_tmp = -1) const;

 private:
  std::string file_for(const char* thing) const;

  std::string stem_;
};

}  // namespace vaultc::engine
