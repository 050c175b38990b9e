#pragma once

// The sandbox's name server, over UDP and TCP.
//
// A query that leaves the machine is itself a message, to whoever serves the name. So addresses
// are made up, and nobody is asked: one may be given to any asker, since the connection is judged
// when it comes. SRV and TXT records must be real. They are fetched only for an asker that is
// known, and only for a name that it could send its data to anyway.

#include <list>

#include "gateway/clients.hpp"
#include "gateway/dns.hpp"
#include "gateway/loop.hpp"
#include "gateway/made_up_addresses.hpp"

namespace vaultc::gateway {

class NameServer {
 public:
  NameServer(Loop& loop, const Clients& clients, const Outside& outside)
      : loop_(loop), clients_(clients), outside_(outside) {}

  void serve_datagrams(Descriptor socket);
  void serve_stream(Descriptor accepted);
  void close() { datagrams_ = {}; }

  std::optional<std::string> name_of(const access::Address& address) const {
    return addresses_.name_of(address);
  }

 private:
  class Stream;
  using Answered = std::function<void(const dns::Answer&)>;

  void read_datagram();
  // `asker` is null if it is not known.
  void answer(const dns::Query& query, const ClientRef& asker, const Answered& done);
  dns::Answer made_up_address(const std::string& name);
  void fetch(const std::string& name, dns::Type type, const Answered& done);
  bool is_open_to_some_client(const std::string& name) const;
  void report_refused(const std::string& name, const ClientRef& asker) const;

  Loop& loop_;
  const Clients& clients_;
  const Outside& outside_;
  Socket datagrams_;
  MadeUpAddresses addresses_;
  std::list<Answered> fetches_;
  std::shared_ptr<void> stream_ticket_ = std::make_shared<bool>();  // each stream holds a copy
};

}  // namespace vaultc::gateway
