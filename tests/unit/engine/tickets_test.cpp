#include "engine/hooks/tickets.hpp"

#include <doctest/doctest.h>

#include "support/scratch_folder.hpp"

namespace vaultc::engine {
namespace {

TEST_CASE("a ticket lasts a day") {
  const testing::ScratchFolder home;
  const Tickets tickets(host::Environment{.entries = {"HOME=" + home.path()}});
  Ticket ticket{.script = "ls"};
  tickets.issue(ticket, "");
  const auto is_good_after = [&](std::chrono::minutes time) {
    return tickets.find(ticket.id, Tickets::Clock::now() + time).has_value();
  };
  CHECK(is_good_after(std::chrono::days(1) - std::chrono::minutes(5)));
  CHECK_FALSE(is_good_after(std::chrono::days(1) + std::chrono::minutes(5)));
}

}  // namespace
}  // namespace vaultc::engine
