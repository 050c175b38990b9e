#include "exec/common/network_access.hpp"

#include <sys/socket.h>

#include <memory>

#include "base/json.hpp"

namespace vaultc::exec {
namespace {

enum class SocketTalk : std::int32_t { request, reply };

}  // namespace

Json pack(const NetworkAccess& access, std::vector<int>& descriptors) {
  const auto place_of = [&](int descriptor) -> Json {
    if (descriptor < 0) return nullptr;
    descriptors.push_back(descriptor);
    return descriptors.size() - 1;
  };
  Json redirected = Json::array();
  for (const Descriptor& door : access.doors.redirected) redirected.push_back(place_of(door.get()));
  return {{"redirected", redirected},
          {"proxy", place_of(access.doors.proxy.get())},
          {"name_server", place_of(access.doors.name_server.get())},
          {"name_server_stream", place_of(access.doors.name_server_stream.get())},
          {"sockets", place_of(access.sockets.descriptor())}};
}

NetworkAccess unpack_network_access(const Json& field, Message& message) {
  const auto take = [&](const Json& place) {
    return place.is_null() ? Descriptor() : message.take_descriptor(place);
  };
  NetworkAccess access{.doors = {.proxy = take(field.at("proxy")),
                                 .name_server = take(field.at("name_server")),
                                 .name_server_stream = take(field.at("name_server_stream"))},
                       .sockets = Channel(take(field.at("sockets")))};
  for (const Json& place : field.at("redirected")) access.doors.redirected.push_back(take(place));
  return access;
}

gateway::Config gateway_config(NetworkAccess access) {
  gateway::Config config{.doors = std::move(access.doors)};
  if (!access.sockets) return config;
  config.inner_socket = [sockets =
                             std::make_shared<Channel>(std::move(access.sockets))](int family) {
    sockets->send(SocketTalk::request, encode_fields({{"family", family}}));
    return sockets->receive().value_or(Message{}).take_descriptor(0);
  };
  return config;
}

bool give_socket(const Channel& sockets) {
  const std::optional<Message> request = sockets.receive();
  if (!request) return false;
  const Descriptor made(socket(request->fields().at("family").get<int>(), SOCK_STREAM, 0));
  const int number = made.get();
  return sockets.send(SocketTalk::reply, {}, std::span(&number, made ? 1 : 0));
}

}  // namespace vaultc::exec
