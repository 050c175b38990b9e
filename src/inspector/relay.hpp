#pragma once

// One inspected connection: its two Streams, the Conversation between them, and its Wire to the
// gateway.
//
// Whatever happens, `turn` does all that can then be done, and waits again. A side is read only
// while the other has no backlog, so memory stays small however much passes. A request goes out
// when it has been approved, the server has been verified, and its secrets have come, in that
// order: a source is never read for a request that would not be sent.

#include <chrono>
#include <memory>

#include "inspector/conversation.hpp"
#include "inspector/secrets.hpp"
#include "inspector/stream.hpp"
#include "inspector/tls.hpp"

namespace vaultc::inspector {

struct Patience {
  std::chrono::milliseconds opening = std::chrono::seconds(30);  // for either side's first words
  std::chrono::milliseconds head = std::chrono::seconds(10);
  std::chrono::milliseconds body = std::chrono::minutes(5);  // with nothing moving
  std::chrono::milliseconds closing = std::chrono::seconds(10);
};

// What all relays use.
struct Shared {
  static constexpr std::size_t room_size = 256 << 10;

  gateway::Loop& loop;
  Tls& tls;
  Secrets& secrets;
  const gateway::StandIns& stand_ins;
  Patience patience;
  std::vector<char> room = std::vector<char>(room_size);
};

class Relay : public std::enable_shared_from_this<Relay> {
 public:
  // `closed` may destroy it.
  Relay(Shared& shared, Descriptor wire, std::function<void(Relay*)> closed);

  void start() { guarded(&Relay::listen); }

 private:
  enum class Wait : std::uint8_t { nothing, client_to_begin, head, server_to_begin, body, closing };
  enum class Consent : std::uint8_t { not_asked, asked, given };

  // A failure ends this connection only.
  void guarded(void (Relay::*step)());
  gateway::Task later(void (Relay::*step)());

  void listen();
  void obey(const gateway::Words& words);
  void turn();
  // Each is true if it got anywhere.
  bool open_streams();
  bool read_client();
  bool read_server();
  bool send_request();
  bool end_with_client();
  bool end_with_server();

  bool is_approved(const Request& request);
  bool is_server_ready();
  void refuse(plan::RequestRefused refused);
  void report(const plan::RequestRefused& refused);
  bool wants_client_input() const;
  void say_all_is_sent();
  void begin_closing(bool in_good_order);
  void part_from_server();
  void close();

  Wait what_is_awaited() const;
  void set_deadline();
  void time_out();

  Shared& shared_;
  std::function<void(Relay*)> closed_;
  gateway::Wire wire_;
  Context context_;
  Conversation conversation_;
  std::unique_ptr<Stream> client_;
  std::unique_ptr<Stream> server_;  // null while it is being dialled again
  bool knows_transport_ = false;
  bool has_started_server_ = false;
  bool is_server_verified_ = false;
  bool has_had_server_ = false;     // the first comes unasked, but maybe after the request
  bool has_dialled_again_ = false;  // for this request
  bool awaits_secret_ = false;
  Consent consent_ = Consent::not_asked;
  bool awaits_record_ = false;  // of a refusal
  std::vector<const access::CredentialEntry*> used_;
  bool has_sent_all_ = false;
  bool is_closing_ = false;
  bool is_closed_ = false;

  std::pair<Wait, std::uint64_t> awaited_;  // and for which request
  gateway::Timer deadline_;
  bool has_moved_ = false;  // since the deadline was set
};

}  // namespace vaultc::inspector
