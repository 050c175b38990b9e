#pragma once

// A policy from a cloned repository must not be able to hang or crash vaultc. So all work is
// counted in steps, all values are weighed, and everything recursive counts its depth.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace vaultc::eval {

inline constexpr std::int64_t step_limit = 30'000'000;
inline constexpr std::size_t memory_limit = std::size_t{256} << 20;
inline constexpr std::size_t call_depth_limit = 200;
// Of calls, blocks, expressions and the values being compared or printed, all together.
inline constexpr int depth_limit = 2000;
inline constexpr std::size_t integer_bit_limit = 1 << 16;

class Heap;
class Value;

// A value too large to hold inline. It is counted by reference and belongs to the current Heap.
class Object {
 public:
  Object();
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object();

  virtual void each_part(const std::function<void(Value&)>&) {}

  void retain() { ++references_; }
  void release() {
    if (--references_ == 0) destroy();
  }
  // Sets the bytes that it holds beyond itself. Throws past the limit.
  void weigh(std::size_t bytes);

  bool frozen = false;
  std::uint32_t iterations = 0;  // under way, during which it may not change

 private:
  friend class Heap;
  void destroy();

  std::uint32_t references_ = 0;
  std::size_t weight_ = 0;
  Heap* heap_;
  Object* previous_ = nullptr;
  Object* next_;
};

class Heap {
 public:
  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  // Frees what cycles kept alive. No value may outlive its heap.
  ~Heap();

  // Makes a heap the current one for a scope.
  class Use {
   public:
    explicit Use(Heap& heap);
    ~Use();

   private:
    Heap* outer_;
  };

 private:
  friend class Object;
  friend class Deeper;
  friend void spend(std::size_t steps);
  friend void require_room(std::size_t count, std::size_t bytes_each);
  friend void keep(std::size_t bytes);

  [[noreturn]] static void refuse_steps();
  [[noreturn]] static void refuse_depth();

  static inline constinit thread_local Heap* current = nullptr;

  std::int64_t steps_left_ = step_limit;
  std::size_t bytes_ = 0;
  int depth_ = 0;
  Object* first_ = nullptr;
  bool freeing_ = false;
  std::vector<Object*> doomed_;  // freeing from a list keeps a deep value off the stack
};

inline void spend(std::size_t steps = 1) {
  if ((Heap::current->steps_left_ -= static_cast<std::int64_t>(steps)) < 0) Heap::refuse_steps();
}

// For work done on text a byte at a time, and for copying or comparing it in bulk.
inline void spend_scanning(std::size_t bytes) { spend(bytes / 4); }
inline void spend_copying(std::size_t bytes) { spend(bytes / 128); }

// Throws unless that much more would fit. Call it before building something large.
void require_room(std::size_t count, std::size_t bytes_each = 1);
// Counts memory that the host holds on to, such as a rule's copy of its pattern.
void keep(std::size_t bytes);

// One level of recursion.
class Deeper {
 public:
  Deeper() {
    spend();
    if (Heap::current->depth_ == depth_limit) Heap::refuse_depth();
    ++Heap::current->depth_;
  }
  Deeper(const Deeper&) = delete;
  Deeper& operator=(const Deeper&) = delete;
  ~Deeper() { --Heap::current->depth_; }
};

}  // namespace vaultc::eval
