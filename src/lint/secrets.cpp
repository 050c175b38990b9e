// Every command of an agent is logged, and compiling an expression costs about as much as deciding
// a command. So a shape is compiled only once a text holds one of its markers, which few do.

#include "lint/secrets.hpp"

#include <re2/re2.h>

#include <array>
#include <optional>

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::lint {
namespace {

struct Shape {
  std::string_view markers;  // in lower case; a text that has this shape holds one of them
  std::string_view lead;     // which is kept
  std::string_view secret;
  std::string_view rest;  // is masked with it
  std::string_view end;   // is kept
  // Otherwise the text must have one somewhere, since names often have the rest of the shape.
  bool is_masked_without_digit = false;
  bool is_only_masked = false;  // a new finding would fail a `lint` that has passed so far
};

constexpr Shape shapes[] = {
    {.markers = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- npm_ xox sk- k_live_ aiza hf_",
     .lead = R"(\b)",
     .secret = R"((?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|sk-|[sr]k_live_|AIza|hf_))"
               R"([\w-]{16,})"},
    {.markers = "akia asia", .lead = R"(\b)", .secret = "A[KS]IA[A-Z0-9]{16}", .rest = R"(\w*)"},
    {.markers = "eyj", .lead = R"(\b)", .secret = R"(eyJ[\w-]{10,}\.eyJ)", .rest = R"([\w.-]*)"},
    {.markers = "bearer", .lead = "(?i:bearer) ", .secret = R"([\w.~+/-]{16,})", .rest = "=*"},
    {.markers = "token secret password key",
     .lead = "(?i:token|secret|password|api[_-]?key)[=:] ?",
     .secret = R"([\w+/-]{12,})",
     .rest = R"([^\s'"&;|]*)"},
    {.markers = "://",
     .lead = "://[^/:@ $]+:",
     .secret = "[^/@ $]{6,}",
     .end = "@",
     .is_masked_without_digit = true},
    {.markers = "ghp_ gho_ ghu_ ghs_ ghr_ hf_ akia asia",
     .lead = R"(\b)",
     .secret = "(?:(?:gh[pousr]_|hf_)[A-Za-z]{34,}|A[KS]IA[A-Z]{16})",
     .rest = R"(\b)",
     .is_masked_without_digit = true,
     .is_only_masked = true},
    {.markers = "authorization:",
     .lead = "(?i:authorization: ?(?:basic|token|bearer)) ",
     .secret = R"([\w.~+/-]{8,})",
     .rest = "=*",
     .is_masked_without_digit = true,
     .is_only_masked = true},
    // As an option's own word, and in JSON.
    {.markers = "-token -secret -password -api-key token\" secret\" password\" key\" \\\":",
     .lead =
         R"((?i:--(?:token|secret|password|api-key) |(?:token|secret|password|api[_-]?key)\\?": ?))",
     .secret = R"([\w+/-]{12,})",
     .rest = R"([^\s'"&;|\\]*)",
     .is_only_masked = true}};

enum class Use : std::uint8_t { finding, masking };

// In Latin-1 every byte is a character, so none that is not UTF-8 hides a secret.
const re2::RE2& expression_of(std::size_t index, Use use) {
  thread_local std::array<std::array<std::optional<re2::RE2>, 2>, std::size(shapes)> compiled;
  std::optional<re2::RE2>& known = compiled[index][static_cast<std::size_t>(use)];
  if (known) return *known;
  const Shape& shape = shapes[index];
  return known.emplace(
      format_text("({}{}){}{}({})", shape.lead, use == Use::masking ? R"(['"\\]*)" : "",
                  shape.secret, shape.rest, shape.end),
      re2::RE2::Latin1);
}

// The indices of the shapes that `text` may have.
std::vector<std::size_t> likely_shapes(std::string_view text, Use use) {
  constexpr std::size_t shortest_secret = 16;
  std::vector<std::size_t> likely;
  if (text.size() < shortest_secret) return likely;
  const bool has_digit = std::ranges::any_of(text, is_digit);
  const std::string lower = ascii_lower(text);
  for (std::size_t index = 0; index < std::size(shapes); ++index) {
    const Shape& shape = shapes[index];
    const bool applies = use == Use::masking ? has_digit || shape.is_masked_without_digit
                                             : has_digit && !shape.is_only_masked;
    if (applies && has_text(text, shape.end) &&
        std::ranges::any_of(split_words(shape.markers),
                            [&](std::string_view marker) { return has_text(lower, marker); }))
      likely.push_back(index);
  }
  return likely;
}

}  // namespace

bool looks_secret(std::string_view word) {
  return std::ranges::any_of(likely_shapes(word, Use::finding), [&](std::size_t index) {
    // RE2's type for text differs between its releases, and not all take a std::string_view.
    return re2::RE2::PartialMatch({word.data(), word.size()}, expression_of(index, Use::finding));
  });
}

std::string with_secrets_masked(std::string text) {
  for (const std::size_t index : likely_shapes(text, Use::masking))
    re2::RE2::GlobalReplace(&text, expression_of(index, Use::masking),
                            format_text(R"(\1{}\2)", mask));
  return text;
}

}  // namespace vaultc::lint
