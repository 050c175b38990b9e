#pragma once

// The Plan as a Seatbelt profile for macOS.
//
// The last matching clause wins, so all grants come first and all restrictions after them, which
// is the lattice. An exception is part of its own clause. A clause for one operation outranks any
// for its family (`file-write*`), so the narrow ones only deny, but for `file-read-metadata`. Only
// a small subset of SBPL is written, so that the tests can evaluate it without a Mac.

#include <cstdint>
#include <string>

#include "plan/fidelity.hpp"

namespace vaultc::seatbelt {

inline constexpr std::uint16_t default_gateway_port = 3128;

std::string compile(const plan::Plan& plan, std::uint16_t gateway_port = default_gateway_port);
// `with_gateway` is for `run`; a profile alone has nothing behind the gateway's port.
plan::FidelityReport fidelity(const plan::Plan& plan, bool with_gateway = false,
                              plan::Graded graded = plan::Graded::all_rules);

}  // namespace vaultc::seatbelt
