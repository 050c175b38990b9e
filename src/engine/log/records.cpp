#include "engine/log/records.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "lint/secrets.hpp"

namespace vaultc::engine {
namespace {

struct TextField {
  std::string_view name;
  std::string LogRecord::*member;
};

// The commonest first.
constexpr TextField text_fields[] = {
    {"time", &LogRecord::time},           {"session", &LogRecord::session},
    {"source", &LogRecord::source},       {"event", &LogRecord::event},
    {"workspace", &LogRecord::workspace}, {"command", &LogRecord::command},
    {"decision", &LogRecord::decision},   {"rules", &LogRecord::rules},
    {"reason", &LogRecord::reason},       {"answer", &LogRecord::answer},
    {"remedy", &LogRecord::remedy},       {"folder", &LogRecord::folder},
    {"tool", &LogRecord::tool},           {"rule", &LogRecord::rule},
    {"host", &LogRecord::subject},        {"path", &LogRecord::subject},
    {"program", &LogRecord::subject},     {"call", &LogRecord::subject},
    {"request", &LogRecord::subject},     {"grant", &LogRecord::subject},
    {"checkpoint", &LogRecord::subject},  {"limit", &LogRecord::subject}};

// Takes the fields as the parser meets them, since building a tree would cost three times as much.
// Fields that it does not know are passed over, whatever they hold.
class RecordFiller {
 public:
  explicit RecordFiller(LogRecord& record) : record_(record) {}

  bool is_whole() const { return version_ == log_version && !record_.event.empty(); }

  bool key(const std::string& name) {
    constexpr int most_keys = 1000;
    text_ = nullptr;
    number_ = nullptr;
    is_at_unconfined_ = false;
    if (depth_ == 1) aim_at(name);
    return ++keys_ <= most_keys;
  }
  bool string(const std::string& text) {
    if (text_ != nullptr) *text_ = text;
    return number_ == nullptr;
  }
  bool number_integer(std::int64_t number) {
    if (number_ != nullptr) *number_ = number;
    return text_ == nullptr;
  }
  bool number_unsigned(std::uint64_t number) {
    return number_integer(static_cast<std::int64_t>(number));
  }
  bool boolean(bool value) {
    if (is_at_unconfined_) record_.is_unconfined = value;
    return is_unknown_field();
  }
  bool number_float(double /*number*/, const std::string& /*text*/) { return is_unknown_field(); }
  bool null() { return true; }
  bool binary(const Json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return descend(); }
  bool start_array(std::size_t /*size*/) { return depth_ > 0 && descend(); }
  bool end_object() { return --depth_ >= 0; }
  bool end_array() { return --depth_ >= 0; }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) {
    return false;
  }

 private:
  void aim_at(std::string_view name) {
    if (name == "version") number_ = &version_;
    if (name == "process") number_ = &record_.process;
    if (name == "status") number_ = &record_.status;
    if (number_ != nullptr) return;
    is_at_unconfined_ = name == "unconfined";
    const auto* field = std::ranges::find(text_fields, name, &TextField::name);
    if (field == std::end(text_fields)) return;
    text_ = &(record_.*field->member);
    if (text_ == &record_.subject) record_.subject_field = field->name;
  }

  bool is_unknown_field() const { return text_ == nullptr && number_ == nullptr; }

  bool descend() {
    constexpr int deepest = 20;
    return is_unknown_field() && ++depth_ <= deepest;
  }

  LogRecord& record_;
  std::string* text_ = nullptr;  // where the next value goes
  std::int64_t* number_ = nullptr;
  bool is_at_unconfined_ = false;
  std::int64_t version_ = 0;
  int depth_ = 0;
  int keys_ = 0;
};

}  // namespace

bool LogRecord::is_declined() const {
  return kind == EventKind::approval &&
         (answered() == Approval::no || answered() == Approval::no_terminal);
}

bool LogRecord::is_refusal() const {
  return spelling_of(kind).is_refusal || is_declined() ||
         (kind == EventKind::decision && decided() == access::Decision::forbidden);
}

bool parse_record(std::string_view line, LogRecord& record) {
  for (const TextField& field : text_fields) (record.*field.member).clear();
  record.subject_field = {};
  record.process = record.status = 0;
  record.is_unconfined = false;
  record.line = line;
  // The parser would take a null byte for the end, and drop what follows.
  if (line.find('\0') != std::string_view::npos) return false;
  RecordFiller filler(record);
  if (!Json::sax_parse(line.data(), line.data() + line.size(), &filler) || !filler.is_whole())
    return false;
  record.kind = event_kind_named(record.event);
  return true;
}

// Masked first, since half a token cannot be recognised.
std::string shown_text(const std::string& text) {
  return printable(shorten(lint::with_secrets_masked(text), longest_shown_text));
}

std::vector<std::string> shown_lines(const std::string& text) {
  const std::string masked = lint::with_secrets_masked(text);
  std::vector<std::string> lines;
  for (const std::string_view line : split(masked, '\n')) {
    if (!line.empty()) lines.push_back(shown_text(std::string(line)));
  }
  return lines;
}

std::string masked_line(const LogRecord& record) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '\\'; };
  const std::string line(record.line);
  if (std::ranges::all_of(line, is_plain) && lint::with_secrets_masked(line) == line)
    return line + "\n";
  Json fields = Json::parse(line);
  for (Json& value : fields) {
    if (value.is_string()) value = lint::with_secrets_masked(value.get<std::string>());
  }
  constexpr bool only_ascii = true;
  return fields.dump(-1, ' ', only_ascii, Json::error_handler_t::replace) + "\n";
}

}  // namespace vaultc::engine
