// The server itself only moves bytes and keeps the documents' texts. All that parses or evaluates
// one is a Job, so no document can stall it, crash it or make it grow. It never waits on a write
// either, since an editor may be busy writing too.
//
// An edit ends the checking of the text that it replaces, and checking starts again only when no
// more input is waiting. So diagnostics are always of the latest text, and a burst costs one check.

#include "editor/lsp/server.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <climits>
#include <csignal>
#include <deque>
#include <list>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "editor/lsp/framing.hpp"
#include "editor/lsp/job.hpp"
#include "editor/lsp/messages.hpp"
#include "editor/lsp/requests.hpp"
#include "engine/policies/policy_search.hpp"

namespace vaultc::editor {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t request_limit = 16;  // at once; further messages wait
constexpr std::size_t check_limit = 4;
constexpr std::size_t backlog_limit = message_size_limit;  // of bytes that the editor has not read
constexpr std::chrono::seconds time_to_finish{2};          // after `shutdown`, or the end of input

struct RunningJob {
  RunningJob(Json its_id, std::string its_uri, const std::function<std::string()>& work)
      : id(std::move(its_id)), checked_uri(std::move(its_uri)), job(work) {}

  bool is_request() const { return !id.is_null(); }

  Json id;
  std::string checked_uri;
  Job job;
};

// A range is not asked for, but is taken.
void apply_change(std::string& text, const Json& change) {
  const std::string inserted = text_in(change);
  if (!change.contains("range") || change["range"].is_null()) {
    text = inserted;
    return;
  }
  const Lines lines(text);
  const std::uint32_t begin = offset_at(lines, change["range"].at("start"));
  const std::uint32_t end = std::max(begin, offset_at(lines, change["range"].at("end")));
  if (text.size() - (end - begin) + inserted.size() > message_size_limit)
    throw Error(ErrorCode::limit, "a document may have at most 64 MiB");
  text.replace(begin, end - begin, inserted);
}

class Server {
 public:
  explicit Server(const engine::Options& options) : options_(options) {}

  int run() {
    while (!has_exited_) {
      const bool is_idle = take_messages();
      if (has_exited_ || (is_idle && is_input_over_)) break;
      if (exchange(is_idle, 0)) continue;
      start_checks();
      exchange(is_idle, -1);
    }
    finish_work();
    return stage_ == Stage::shut_down ? 0 : 1;
  }

 private:
  enum class Stage : std::uint8_t { starting, serving, shut_down };

  std::size_t count_requests() const {
    return std::ranges::count_if(jobs_, &RunningJob::is_request);
  }

  // False if some must wait.
  bool take_messages() {
    while (!has_exited_ && count_requests() < request_limit && backlog() < backlog_limit) {
      const std::optional<std::string> body = reader_.next();
      if (!body) return true;
      take_message(*body);
    }
    return false;
  }

  void take_message(const std::string& body) {
    Json id;
    try {
      const Json message = parse_message(body);
      if (message.contains("id") && (message["id"].is_number() || message["id"].is_string()))
        id = message["id"];
      if (!message.contains("method") || !message["method"].is_string()) {
        if (message.contains("result") || message.contains("error")) return;  // none is awaited
        return send(refusal(id, Refusal::invalid_request, "a message needs a method"));
      }
      id.is_null() ? take_notification(message) : take_request(message);
    } catch (const Error& error) {
      const bool is_unread = error.diagnostic().location.file == "message";
      complain(id, is_unread ? Refusal::parse_error : Refusal::request_failed, error.what());
    } catch (const std::exception& error) {
      complain(id, Refusal::invalid_params, error.what());
    }
  }

  void complain(const Json& id, Refusal code, std::string_view reason) {
    if (!id.is_null() || code == Refusal::parse_error) return send(refusal(id, code, reason));
    send(notification("window/logMessage", {{"type", MessageType::error}, {"message", reason}}));
  }

  void take_request(const Json& message) {
    const Json& id = message["id"];
    const std::string method = message["method"];
    if (stage_ == Stage::starting && method == "initialize") {
      stage_ = Stage::serving;
      can_watch_files_ = offers_to_watch_files(message);
      send(response(id, {{"capabilities", server_capabilities()},
                         {"serverInfo", {{"name", "vaultc"}, {"version", VAULTC_VERSION}}}}));
    } else if (stage_ == Stage::starting) {
      send(refusal(id, Refusal::server_not_initialized, "`initialize` must come first"));
    } else if (stage_ == Stage::shut_down || method == "initialize") {
      send(refusal(id, Refusal::invalid_request, "it is too late for this request"));
    } else if (method == "shutdown") {
      finish_work();
      stage_ = Stage::shut_down;
      send(response(id, nullptr));
    } else if (is_known_request(method)) {
      jobs_.emplace_back(id, "", [&] { return answer(message, documents_, options_); });
    } else {
      send(refusal(id, Refusal::method_not_found, "this method is not supported"));
    }
  }

  void take_notification(const Json& message) {
    const std::string method = message["method"];
    has_exited_ = method == "exit";
    if (stage_ != Stage::serving) return;
    if (method == "initialized" && std::exchange(can_watch_files_, false))
      return send(request_to_watch_files());
    if (method == "$/cancelRequest") return cancel(message.at("params").at("id"));
    if (method == "workspace/didChangeWatchedFiles") return check_loaders_again();
    if (!is_listed("textDocument/didOpen textDocument/didChange textDocument/didSave "
                   "textDocument/didClose",
                   method))
      return;
    const Json& params = message.at("params");
    const Json& named = params.at("textDocument");
    const std::string uri = named.at("uri");
    if (method == "textDocument/didOpen") {
      Document opened{.uri = uri, .path = path_of(uri, folder_), .text = text_in(named)};
      documents_.insert_or_assign(uri, std::move(opened));
    }
    if (!documents_.contains(uri)) return;
    if (method == "textDocument/didClose") return close(uri);
    Document& document = documents_.at(uri);
    check_loaders_again();
    check_again(uri);
    if (named.contains("version") && named["version"].is_number_integer())
      document.version = named["version"];
    if (method != "textDocument/didChange") return;
    for (const Json& change : params.at("contentChanges")) apply_change(document.text, change);
  }

  void close(const std::string& uri) {
    stop_checking(uri);
    send(no_diagnostics(documents_.at(uri)));
    documents_.erase(uri);
    check_loaders_again();
  }

  void cancel(const Json& id) {
    if (!id.is_null() && jobs_.remove_if([&](const RunningJob& each) { return each.id == id; }) > 0)
      send(refusal(id, Refusal::request_cancelled, "it was cancelled"));
  }

  void stop_checking(const std::string& uri) {
    jobs_.remove_if(
        [&](const RunningJob& each) { return !each.is_request() && each.checked_uri == uri; });
    std::erase(unchecked_, uri);
  }

  // Before any other.
  void check_again(const std::string& uri) {
    stop_checking(uri);
    unchecked_.push_front(uri);
  }

  // Any of them may load the file that has changed.
  void check_loaders_again() {
    for (const auto& [uri, document] : documents_) {
      if (engine::may_load_a_file(document.text)) check_again(uri);
    }
  }

  void start_checks() {
    while (!unchecked_.empty() && jobs_.size() - count_requests() < check_limit && backlog() == 0) {
      const Document& document = documents_.at(unchecked_.front());
      unchecked_.pop_front();
      try {
        jobs_.emplace_back(nullptr, document.uri, [&] {
          return diagnostics_for(scene_of(document, documents_, options_));
        });
      } catch (const Error& error) {
        send(diagnostics_of_failure(document, error.diagnostic()));
      }
    }
  }

  void deliver(RunningJob& ended) {
    if (const std::optional<std::string> messages = ended.job.finish()) return send(*messages);
    const std::string reason = format_text(
        "the work on this file was stopped: it took over {} seconds, or failed", job_seconds_limit);
    send(ended.is_request()
             ? refusal(ended.id, Refusal::request_failed, reason)
             : diagnostics_of_failure(documents_.at(ended.checked_uri),
                                      {.code = ErrorCode::limit, .message = reason}));
  }

  void finish_work() {
    const Clock::time_point deadline = Clock::now() + time_to_finish;
    while (true) {
      start_checks();
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if ((jobs_.empty() && backlog() == 0) || left.count() <= 0) break;
      exchange(false, static_cast<int>(left.count()));
    }
    unchecked_.clear();
    jobs_.remove_if([](const RunningJob& each) { return !each.is_request(); });
    while (!jobs_.empty()) cancel(Json(jobs_.front().id));
  }

  std::size_t backlog() const { return output_.size() - sent_; }
  void send(std::string_view messages) { output_ += messages; }

  // Moves whatever bytes are ready, and says whether there were any.
  bool exchange(bool wants_input, int milliseconds) {
    std::vector<pollfd> watched = {
        {.fd = wants_input && !is_input_over_ ? STDIN_FILENO : -1, .events = POLLIN},
        {.fd = backlog() > 0 ? STDOUT_FILENO : -1, .events = POLLOUT}};
    for (const RunningJob& each : jobs_)
      watched.push_back({.fd = each.job.descriptor(), .events = POLLIN});
    if (poll(watched.data(), watched.size(), milliseconds) <= 0) return false;
    if (watched[0].revents != 0) read_input();
    if (watched[1].revents != 0) write_output();
    auto state = watched.begin() + 2;
    for (auto each = jobs_.begin(); each != jobs_.end(); ++state) {
      const bool has_ended = state->revents != 0 && !each->job.read_more();
      if (has_ended) deliver(*each);
      each = has_ended ? jobs_.erase(each) : std::next(each);
    }
    return true;
  }

  void read_input() {
    std::array<char, 1 << 16> bytes;
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count > 0) reader_.add({bytes.data(), static_cast<std::size_t>(count)});
    is_input_over_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  }

  // A pipe that is ready takes this much without waiting.
  void write_output() {
    const ssize_t count =
        write(STDOUT_FILENO, output_.data() + sent_, std::min<std::size_t>(backlog(), PIPE_BUF));
    const bool is_gone = count < 0 && errno != EINTR && errno != EAGAIN;
    has_exited_ |= is_gone;
    sent_ += is_gone ? backlog() : static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    if (sent_ >= backlog()) output_.erase(0, std::exchange(sent_, 0));
  }

  const engine::Options& options_;
  std::string folder_ = host::current_folder();
  Stage stage_ = Stage::starting;
  bool can_watch_files_ = false;
  bool has_exited_ = false;
  bool is_input_over_ = false;
  MessageReader reader_;
  std::string output_;
  std::size_t sent_ = 0;
  Documents documents_;
  std::deque<std::string> unchecked_;  // URIs
  std::list<RunningJob> jobs_;
};

}  // namespace

int serve(const engine::Options& options) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, how a job ended could not be told
  return Server(options).run();
}

}  // namespace vaultc::editor
