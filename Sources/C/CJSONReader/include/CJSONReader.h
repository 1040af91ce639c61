// nlohmann/json's SAX parser, for Swift. It gives numbers as they were written, and every key.
#pragma once
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum __attribute__((enum_extensibility(closed))) {
  JSONTokenNull,
  JSONTokenFlag,
  JSONTokenNumber,
  JSONTokenString,
  JSONTokenKey,
  JSONTokenObjectStart,
  JSONTokenObjectEnd,
  JSONTokenArrayStart,
  JSONTokenArrayEnd,
} JSONToken;

typedef enum __attribute__((enum_extensibility(closed))) {
  JSONReadingWhole,
  /// It is not JSON, or the visitor stopped it.
  JSONReadingBroken,
  /// JSON's grammar allows these two, and leaves each reader to make of them what it will.
  JSONReadingHugeNumber,
  JSONReadingLoneSurrogate,
} JSONReading;

/// `text` is the token's, in UTF-8 and without escapes. Returns whether to go on.
typedef bool (*JSONVisitor)(void *_Nonnull context, JSONToken token, const char *_Nonnull text, size_t size);

JSONReading json_read(const unsigned char *_Nonnull bytes, size_t size, void *_Nonnull context, JSONVisitor _Nonnull visit);

#ifdef __cplusplus
}
#endif
