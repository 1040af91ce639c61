#include "CJSONReader.h"

#include <nlohmann/json.hpp>

namespace {

// The parser gives up on a number that overflows this type's float, so it gets the widest.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, long double>;

struct Forwarder {
  void *context;
  JSONVisitor visit;
  JSONReading failure = JSONReadingBroken;

  bool send(JSONToken token, const std::string &text = "") { return visit(context, token, text.data(), text.size()); }

  bool null() { return send(JSONTokenNull); }
  bool boolean(bool value) { return send(JSONTokenFlag, value ? "true" : "false"); }
  // JSON has one spelling for each whole number. Only those with a minus sign come as signed.
  bool number_integer(std::int64_t value) { return send(JSONTokenNumber, value == 0 ? "-0" : std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return send(JSONTokenNumber, std::to_string(value)); }
  // Whole numbers past 64 bits come here too.
  bool number_float(long double, const std::string &text) { return send(JSONTokenNumber, text); }
  bool string(std::string &text) { return send(JSONTokenString, text); }
  bool key(std::string &text) { return send(JSONTokenKey, text); }
  bool start_object(size_t) { return send(JSONTokenObjectStart); }
  bool end_object() { return send(JSONTokenObjectEnd); }
  bool start_array(size_t) { return send(JSONTokenArrayStart); }
  bool end_array() { return send(JSONTokenArrayEnd); }
  // Only the library's binary formats have this.
  bool binary(Json::binary_t &) { return false; }

  bool parse_error(size_t, const std::string &, const Json::exception &error) {
    const int number_overflow = 406;
    // All syntax errors share one id. The message goes on to quote the file, which must not count.
    const std::string message = error.what();
    if (message.find("invalid string: surrogate") < message.find("last read")) failure = JSONReadingLoneSurrogate;
    if (error.id == number_overflow) failure = JSONReadingHugeNumber;
    return false;
  }
};

}  // namespace

JSONReading json_read(const unsigned char *bytes, size_t size, void *context, JSONVisitor visit) {
  Forwarder forwarder{context, visit};
  return Json::sax_parse(bytes, bytes + size, &forwarder) ? JSONReadingWhole : forwarder.failure;
}
