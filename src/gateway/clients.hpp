#pragma once

// The commands that the gateway serves. All that is remembered about one is in its Client, and
// goes with it.

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "gateway/event_queue.hpp"

namespace vaultc::gateway {

class Client {
 public:
  using Consented = std::function<void(bool)>;

  Client(ClientId id, access::Hosts hosts, InspectorDoor inspector, EventQueue& events,
         QuestionId& last_question)
      : id_(id),
        hosts_(std::move(hosts)),
        inspector_(std::move(inspector)),
        events_(events),
        last_question_(last_question) {}

  const access::Hosts& hosts() const { return hosts_; }
  // Negative if it has none.
  int inspector_door() const { return inspector_ ? inspector_->get() : -1; }

  // Asks, once for each subject, if the ruling is a prompt. `name` is what led to the subject.
  void consent(const access::Endpoint& subject, const std::string& name,
               const access::Ruling& ruling, Consented done);
  // Asks once for each subject and request, and gives the question its `id`.
  void consent(plan::HostQuestion question, Consented done);
  void answer(QuestionId question, bool approved);

  plan::HostRefused refusal(const access::Endpoint& subject, const access::Ruling& ruling) const;
  // Says nothing that it has said before.
  void report(const plan::HostRefused& refused);
  void report(const plan::RequestRefused& refused);
  void report(const plan::CredentialUsed& used);
  void report_name(const std::string& name);
  void report_reached(const access::Endpoint& subject);

  // Whether a query for `name` may leave the machine. A prompt that has not been approved is not
  // enough, or any name could carry data out before anybody is asked.
  bool may_fetch_records(const std::string& name);

  // Refuses what waits for an answer, and reports nothing more.
  void fall_silent();

 private:
  using Subject = std::pair<access::Endpoint, std::string>;  // and a request, or nothing

  struct Consent {
    std::optional<bool> answer;
    std::vector<Consented> waiting;
  };

  bool is_allowed_or_approved(const std::string& name) const;
  bool is_restricted(const std::string& name) const;

  ClientId id_;
  access::Hosts hosts_;
  InspectorDoor inspector_;
  EventQueue& events_;
  QuestionId& last_question_;
  std::map<Subject, Consent> consents_;
  std::map<QuestionId, Subject> open_questions_;
  std::set<std::pair<access::Endpoint, plan::HostRefused::Cause>> reported_;
  std::set<std::string> refused_requests_;
  std::set<Subject> used_credentials_;  // with the rule's summary
  std::set<access::Endpoint> reached_;
  std::set<std::string> services_;  // that were looked up on the strength of their host's name
  bool is_silent_ = false;
};

using ClientRef = std::shared_ptr<Client>;

class Clients {
 public:
  Clients(EventQueue& events, bool are_marked) : events_(events), are_marked_(are_marked) {}

  void add(ClientId id, access::Hosts hosts, InspectorDoor inspector);
  // Null if there was none.
  ClientRef remove(ClientId id);

  // Each is null if the sender is not an admitted client.
  ClientRef with_mark(std::uint32_t mark) const;
  ClientRef behind(int accepted_socket) const;

  const std::map<ClientId, ClientRef>& all() const { return clients_; }
  bool are_marked() const { return are_marked_; }

 private:
  EventQueue& events_;
  bool are_marked_;
  QuestionId last_question_ = 0;
  std::map<ClientId, ClientRef> clients_;
};

}  // namespace vaultc::gateway
