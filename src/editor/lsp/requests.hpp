#pragma once

// The protocol's questions about a document, put to the rest of `editor/`. Each is answered from
// the texts alone, so the server keeps nothing else.

#include <string>
#include <string_view>

#include "base/json_fwd.hpp"
#include "editor/documents.hpp"

namespace vaultc::editor {

Json server_capabilities();

bool is_known_request(std::string_view method);
// The messages to send. A request that cannot be answered is refused; nothing is thrown.
std::string answer(const Json& request, const Documents& open, const engine::Options& options);

// A `publishDiagnostics` notification: of the document's problems, of one that kept them from being
// found, or of none.
std::string diagnostics_for(const Scene& scene);
std::string diagnostics_of_failure(const Document& document, const Diagnostic& failure);
std::string no_diagnostics(const Document& document);

}  // namespace vaultc::editor
