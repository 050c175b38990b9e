#include "exec/common/private_folder.hpp"
#include "exec/common/shared_space.hpp"

namespace vaultc::exec {
namespace {

class SharedFolder final : public SharedSpace {
 public:
  const Entrance& entrance() const override { return entrance_; }

 private:
  PrivateFolder folder_;
  Entrance entrance_{.temporary_folder = folder_.path()};
};

}  // namespace

std::unique_ptr<SharedSpace> shared_folder() { return std::make_unique<SharedFolder>(); }

}  // namespace vaultc::exec
