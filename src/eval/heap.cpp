#include "eval/heap.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "eval/value.hpp"

namespace vaultc::eval {

Object::Object() : heap_(Heap::current), next_(heap_->first_) {
  if (next_ != nullptr) next_->previous_ = this;
  heap_->first_ = this;
}

Object::~Object() {
  heap_->bytes_ -= weight_;
  (previous_ != nullptr ? previous_->next_ : heap_->first_) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
}

void Object::weigh(std::size_t bytes) {
  constexpr std::size_t own_size = 128;
  heap_->bytes_ += bytes + own_size - weight_;
  weight_ = bytes + own_size;
  if (heap_->bytes_ > memory_limit) require_room(0);
}

void Object::destroy() {
  Heap& heap = *heap_;
  if (std::exchange(heap.freeing_, true)) return heap.doomed_.push_back(this);
  delete this;
  while (!heap.doomed_.empty()) {
    const Object* next = heap.doomed_.back();
    heap.doomed_.pop_back();
    delete next;
  }
  heap.freeing_ = false;
}

Heap::~Heap() {
  for (Object* object = first_; object != nullptr; object = object->next_) object->retain();
  for (Object* object = first_; object != nullptr; object = object->next_) {
    object->each_part([](Value& part) { part = {}; });
  }
  while (first_ != nullptr) delete first_;
}

Heap::Use::Use(Heap& heap) : outer_(std::exchange(current, &heap)) {}

Heap::Use::~Use() { current = outer_; }

void Heap::refuse_steps() {
  throw Error(ErrorCode::limit,
              format_text("evaluation takes more than {} million steps", step_limit / 1'000'000),
              "make the loops shorter");
}

void Heap::refuse_depth() {
  throw Error(ErrorCode::limit, format_text("values or code nest more than {} deep", depth_limit));
}

void require_room(std::size_t count, std::size_t bytes_each) {
  const std::size_t used = Heap::current->bytes_;
  if (used > memory_limit || (count > 0 && bytes_each > (memory_limit - used) / count)) {
    throw Error(ErrorCode::limit,
                format_text("evaluation needs more than {} MiB of memory", memory_limit >> 20));
  }
}

void keep(std::size_t bytes) {
  require_room(bytes);
  Heap::current->bytes_ += bytes;
}

}  // namespace vaultc::eval
