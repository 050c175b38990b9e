#include "eval/repr.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/annotations.hpp"
#include "eval/call.hpp"
#include "eval/numbers.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {
namespace {

class Printer {
 public:
  explicit Printer(std::size_t enough) : enough_(enough) {}

  std::string print(const Value& value) && {
    add(value);
    return std::move(out_);
  }

 private:
  void put(std::string_view text) { append_text(out_, text); }

  void add(const Value& value) {
    const Deeper level;
    if (out_.size() > enough_) return;
    switch (value.kind()) {
      case Kind::list: return add_container(value, "[", "]");
      case Kind::tuple: return add_container(value, "(", value.items().size() == 1 ? ",)" : ")");
      case Kind::elements: return add_container(value, "iterator([", "])");
      case Kind::dict: return add_container(value, "{", "}");
      case Kind::set: return truth(value) ? add_container(value, "set([", "])") : put("set()");
      case Kind::structure: return add_container(value, "struct(", ")");
      default: return put(scalar(value));
    }
  }

  void add_container(const Value& value, std::string_view opening, std::string_view closing) {
    put(opening);
    spend(path_.size() / 16);
    if (contains(path_, &value.object())) {
      put("...");
    } else {
      path_.push_back(&value.object());
      add_parts(value);
      path_.pop_back();
    }
    put(closing);
  }

  void add_parts(const Value& value) {
    std::string_view separator;
    if (value.kind() < Kind::dict) {
      for (const Value& item : value.items()) {
        put(std::exchange(separator, ", "));
        add(item);
      }
      return;
    }
    value.as<Table>().each([&](const Value& key, const Value& held) {
      put(std::exchange(separator, ", "));
      value.is(Kind::structure) ? put(key.text()) : add(key);
      if (value.is(Kind::set)) return;
      put(value.is(Kind::dict) ? ": " : " = ");
      add(held);
    });
  }

  static std::string range_text(const Range& range) {
    if (range.step != 1)
      return format_text("range({}, {}, {})", range.start, range.stop, range.step);
    return range.start == 0 ? format_text("range({})", range.stop)
                            : format_text("range({}, {})", range.start, range.stop);
  }

  std::string scalar(const Value& value) const {
    switch (value.kind()) {
      case Kind::none: return "None";
      case Kind::boolean: return truth(value) ? "True" : "False";
      case Kind::integer:
      case Kind::big_integer: return integer_text(value);
      case Kind::floating: return float_text(value.real());
      case Kind::string:
      case Kind::bytes: {
        const std::string_view text = std::string_view(value.text()).substr(0, enough_);
        spend(text.size());
        return (value.is(Kind::bytes) ? "b" : "") + starlark_quote(text);
      }
      case Kind::range: return range_text(value.as<Range>());
      case Kind::function: return "<function " + value.as<Closure>().code->name + ">";
      case Kind::builtin: {
        const auto& builtin = value.as<Builtin>();
        return builtin.receiver ? format_text("<built-in method {} of {} value>", builtin.name,
                                              type_name(builtin.receiver))
                                : format_text("<built-in function {}>", builtin.name);
      }
      case Kind::type: return annotation_text(value);
      case Kind::native: return value.as<Native>().repr();
      default: return "...";
    }
  }

  std::size_t enough_;
  std::string out_;
  std::vector<const Object*> path_;
};

}  // namespace

void append_text(std::string& out, std::string_view more) {
  if (out.size() + more.size() > out.capacity()) require_room(out.size() + more.size(), 2);
  spend_copying(more.size());
  out += more;
}

std::string repr(const Value& value) { return Printer(memory_limit).print(value); }

std::string str(const Value& value) {
  if (!value.is_text()) return repr(value);
  spend_copying(value.text().size());
  if (value.is(Kind::string)) return value.text();
  spend_scanning(value.text().size());
  std::string decoded;
  for (std::string_view rest = value.text(); !rest.empty();
       rest.remove_prefix(first_character(rest).size)) {
    append_character(decoded, first_character(rest).code);
  }
  return decoded;
}

std::string brief(const Value& value) { return shorten(Printer(100).print(value), 80); }

}  // namespace vaultc::eval
