#pragma once

#include "gateway/inspection.hpp"

namespace vaultc::testing {

inline const gateway::StandIns stand_ins = {{"TOKEN", "STANDIN"}};

inline access::RuleRef rule_named(const char* summary, access::Decision decision) {
  return std::make_shared<access::RuleInfo>(access::RuleInfo{.file = "rules.star",
                                                             .line = 1,
                                                             .summary = summary,
                                                             .decision = decision,
                                                             .id = {.number = 1}});
}

// a.test has a credential, forbids DELETE under /repos, and asks about PUT.
inline gateway::Terms usual_terms() {
  using access::Decision;
  const access::HostAndPorts site{
      .host = {.kind = access::HostPattern::Kind::name, .name = "a.test"}};
  return {.host = {.host = "a.test", .port = 443},
          .requests = {{.site = site,
                        .pattern = {.methods = {"DELETE"}, .path = "/repos/**"},
                        .rule = rule_named("no deleting", Decision::forbidden)},
                       {.site = site,
                        .pattern = {.methods = {"PUT"}},
                        .decision = Decision::prompt,
                        .rule = rule_named("ask first", Decision::prompt)}},
          .credentials = {
              {.site = site, .variable = "TOKEN", .rule = rule_named("token", Decision::allow)}}};
}

}  // namespace vaultc::testing
