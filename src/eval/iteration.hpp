#pragma once

#include <vector>

#include "eval/value.hpp"

namespace vaultc::eval {

// Goes through a value's elements, during which that value cannot change.
class Iteration {
 public:
  explicit Iteration(Value source);
  Iteration(const Iteration&) = delete;
  Iteration& operator=(const Iteration&) = delete;
  ~Iteration() { --source_.object().iterations; }

  // Unset at the end.
  Value next();

 private:
  Value source_;
  std::size_t position_ = 0;
};

std::vector<Value> elements_of(const Value& iterable);

}  // namespace vaultc::eval
