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
    {.markers = "://", .lead = "://[^/:@ $]+:", .secret = "[^/@ $]{6,}", .end = "@"}};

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
std::vector<std::size_t> likely_shapes(std::string_view text) {
  constexpr std::size_t shortest_secret = 16;
  std::vector<std::size_t> likely;
  if (text.size() < shortest_secret || std::ranges::none_of(text, is_digit)) return likely;
  const std::string lower = ascii_lower(text);
  for (std::size_t index = 0; index < std::size(shapes); ++index) {
    if (has_text(text, shapes[index].end) &&
        std::ranges::any_of(split_words(shapes[index].markers),
                            [&](std::string_view marker) { return has_text(lower, marker); }))
      likely.push_back(index);
  }
  return likely;
}

}  // namespace

bool looks_secret(std::string_view word) {
  return std::ranges::any_of(likely_shapes(word), [&](std::size_t index) {
    // RE2's type for text differs between its releases, and not all take a std::string_view.
    return re2::RE2::PartialMatch({word.data(), word.size()}, expression_of(index, Use::finding));
  });
}

std::string with_secrets_masked(std::string text) {
  for (const std::size_t index : likely_shapes(text))
    re2::RE2::GlobalReplace(&text, expression_of(index, Use::masking),
                            format_text(R"(\1{}\2)", mask));
  return text;
}

}  // namespace vaultc::lint
