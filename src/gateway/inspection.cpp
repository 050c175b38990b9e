// Each type lists its fields once, in `each_field`, for packing and unpacking alike.

#include "gateway/inspection.hpp"

#include "base/diagnostic.hpp"
#include "base/strings_blob.hpp"
#include "base/text.hpp"

namespace vaultc::gateway {
namespace {

template <typename Item, typename Visit>
void each_field(Item& item, Visit& visit) {
  using Type = std::remove_const_t<Item>;
  const auto all = [&](auto&... fields) { (visit(fields), ...); };
  if constexpr (std::is_same_v<Type, access::Endpoint>) {
    all(item.host, item.port);
  } else if constexpr (std::is_same_v<Type, access::PortRange>) {
    all(item.first, item.last);
  } else if constexpr (std::is_same_v<Type, access::HostAndPorts>) {
    all(item.host, item.ports.ranges);
  } else if constexpr (std::is_same_v<Type, access::RuleInfo>) {
    all(item.file, item.line, item.summary, item.justification, item.decision, item.id.number);
  } else if constexpr (std::is_same_v<Type, access::RequestPattern>) {
    all(item.methods, item.path);
  } else if constexpr (std::is_same_v<Type, access::RequestEntry>) {
    all(item.site, item.pattern, item.unless, item.decision, item.standing, item.rule);
  } else if constexpr (std::is_same_v<Type, access::CredentialEntry>) {
    all(item.site, item.variable, item.rule);
  } else if constexpr (std::is_same_v<Type, access::Hosts>) {
    all(item.requests, item.credentials);
  } else if constexpr (std::is_same_v<Type, Terms>) {
    all(item.host, item.requests, item.credentials);
  } else if constexpr (std::is_same_v<Type, InspectorSetUp>) {
    all(item.hosts, item.stand_ins, item.users_authorities);
  } else if constexpr (std::is_same_v<Type, plan::CitedRule>) {
    all(item.place, item.summary, item.justification);
  } else if constexpr (std::is_same_v<Type, plan::RequestRefused>) {
    all(item.cause, item.host, item.request, item.rule, item.detail);
  } else if constexpr (std::is_same_v<Type, plan::CredentialUsed>) {
    all(item.host, item.request, item.variable, item.rule);
  } else if constexpr (std::is_same_v<Type, plan::HostQuestion>) {
    all(item.id, item.subject, item.name, item.rule, item.request);
  } else {
    all(item.first, item.second);
  }
}

template <typename Item>
concept Numeric = std::is_integral_v<Item> || std::is_enum_v<Item>;

struct Packer {
  void operator()(const std::string& text) { words.push_back(text); }
  void operator()(const access::HostPattern& pattern) { words.push_back(pattern.text()); }
  void operator()(const access::RuleRef& rule) { (*this)(*rule); }

  template <typename Item>
  void operator()(const Item& item) {
    if constexpr (Numeric<Item>) {
      words.push_back(std::to_string(static_cast<std::uint64_t>(item)));
    } else if constexpr (std::ranges::range<Item>) {
      (*this)(item.size());
      for (const auto& part : item) (*this)(part);
    } else {
      each_field(item, *this);
    }
  }

  Words words;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view packed) : words_(sound(unpack_strings(packed))) {
    if (read<int>() != inspector_version)
      throw Error(ErrorCode::no_network, "vaultc and vault-gateway are of different versions");
  }

  template <typename Item>
  Item read() {
    Item item{};
    (*this)(item);
    return item;
  }

  void operator()(std::string& text) {
    if (next_ == words_.size()) fail();
    text = std::move(words_[next_++]);
  }
  void operator()(access::HostPattern& pattern) {
    pattern = sound(access::HostPattern::parse(read<std::string>()));
  }
  void operator()(access::RuleRef& rule) {
    rule = std::make_shared<access::RuleInfo>(read<access::RuleInfo>());
  }
  void operator()(StandIns& stand_ins) {
    const auto pairs = read<std::vector<std::pair<std::string, std::string>>>();
    stand_ins = {pairs.begin(), pairs.end()};
  }

  template <typename Item>
  void operator()(Item& item) {
    if constexpr (Numeric<Item>) {
      item = static_cast<Item>(sound(parse_number<std::uint64_t>(read<std::string>())));
    } else if constexpr (std::ranges::range<Item>) {
      item.clear();
      for (auto left = read<std::size_t>(); left > 0; --left) (*this)(item.emplace_back());
    } else {
      each_field(item, *this);
    }
  }

 private:
  [[noreturn]] static void fail() {
    throw Error(ErrorCode::internal, "a message between vaultc and vault-gateway is damaged");
  }

  template <typename Item>
  static Item sound(std::optional<Item> item) {
    if (!item) fail();
    return std::move(*item);
  }

  Words words_;
  std::size_t next_ = 0;
};

template <typename... Items>
std::string packed_together(const Items&... items) {
  Packer packer;
  packer(inspector_version);
  (packer(items), ...);
  return pack_strings(packer.words);
}

}  // namespace

Terms Terms::under(const access::Hosts& hosts, const access::Endpoint& endpoint) {
  Terms terms{.host = endpoint};
  const auto is_for_it = [&](const auto& entry) {
    if (!entry.site.matches(endpoint)) return false;
    if (entry.site.host.kind != access::HostPattern::Kind::subdomains)
      terms.host.host = entry.site.host.text();
    return true;
  };
  std::ranges::copy_if(hosts.requests, std::back_inserter(terms.requests), is_for_it);
  std::ranges::copy_if(hosts.credentials, std::back_inserter(terms.credentials), is_for_it);
  return terms;
}

const access::RuleRef& Terms::first_rule() const {
  return requests.empty() ? credentials.at(0).rule : requests[0].rule;
}

Words message(Note note, Words rest) {
  rest.insert(rest.begin(), std::string(1, static_cast<char>(note)));
  return rest;
}

Note note_of(const Words& words) { return static_cast<Note>(words.at(0)[0]); }

plan::CitedRule cite(const access::RuleInfo& rule) {
  return {.place = rule.place(), .summary = rule.summary, .justification = rule.justification};
}

std::string pack(const InspectorSetUp& set_up) { return packed_together(set_up); }
std::string pack(const Terms& terms) { return packed_together(terms); }
std::string pack_inspection_rules(const access::Hosts& hosts) { return packed_together(hosts); }

std::string pack(const RequestEvent& event) {
  return std::visit([&](const auto& what) { return packed_together(event.index(), what); }, event);
}

InspectorSetUp unpack_set_up(std::string_view packed) {
  return Unpacker(packed).read<InspectorSetUp>();
}

Terms unpack_terms(std::string_view packed) { return Unpacker(packed).read<Terms>(); }

void unpack_inspection_rules(std::string_view packed, access::Hosts& into) {
  Unpacker{packed}(into);
}

RequestEvent unpack_event(std::string_view packed) {
  Unpacker unpacker(packed);
  switch (unpacker.read<std::size_t>()) {
    case 0: return unpacker.read<std::variant_alternative_t<0, RequestEvent>>();
    case 1: return unpacker.read<std::variant_alternative_t<1, RequestEvent>>();
    default: return unpacker.read<std::variant_alternative_t<2, RequestEvent>>();
  }
}

}  // namespace vaultc::gateway
