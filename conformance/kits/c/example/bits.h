/* Fields and varints (spec/bits.md). Failure is sticky, so a caller checks once, at the end. */
#ifndef EXAMPLE_BITS_H
#define EXAMPLE_BITS_H

#include <stdbool.h>

#include "posewire/codec.h"

typedef struct bit_reader {
  posewire_bytes input;
  size_t next_byte;
  uint64_t pending; /* loaded and not yet read; the next bit is the lowest (BIT-1) */
  unsigned pending_bits;
  bool failed;
} bit_reader;

typedef struct bit_writer {
  uint8_t* data;
  size_t capacity;
  size_t next_byte; /* keeps counting past the capacity, where nothing is stored */
  uint64_t pending;
  unsigned pending_bits;
} bit_writer;

static inline bit_reader reader_open(posewire_bytes input) { return (bit_reader){.input = input}; }

static inline uint32_t reader_position(const bit_reader* reader) {
  return (uint32_t)(reader->next_byte * 8 - reader->pending_bits);
}

/* Loads 32 more bits, or as many as are left. */
static inline void reader_refill(bit_reader* reader) {
  if (reader->input.size - reader->next_byte >= 4) {
    const uint8_t* bytes = reader->input.data + reader->next_byte;
    const uint32_t word = (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                          (uint32_t)bytes[3] << 24;
    reader->pending |= (uint64_t)word << reader->pending_bits;
    reader->pending_bits += 32;
    reader->next_byte += 4;
    return;
  }
  while (reader->next_byte < reader->input.size) {
    reader->pending |= (uint64_t)reader->input.data[reader->next_byte++] << reader->pending_bits;
    reader->pending_bits += 8;
  }
}

/* Reads 1 to 32 bits. Past the last byte, it fails and gives 0 (BIT-4). */
static inline uint32_t read_field(bit_reader* reader, unsigned bits) {
  if (reader->pending_bits < bits) {
    reader_refill(reader);
    if (reader->pending_bits < bits) {
      reader->failed = true;
      return 0;
    }
  }
  const uint32_t value = (uint32_t)(reader->pending & ((UINT64_C(1) << bits) - 1));
  reader->pending >>= bits;
  reader->pending_bits -= bits;
  return value;
}

static inline bool read_flag(bit_reader* reader) { return read_field(reader, 1) != 0; }

static inline uint32_t read_varint(bit_reader* reader) {
  uint32_t value = 0;
  for (unsigned shift = 0; shift < 28; shift += 7) { /* BIT-6 */
    const uint32_t group = read_field(reader, 8);
    value |= (group & 0x7F) << shift;
    if (group < 0x80) return value;
  }
  const uint32_t fifth = read_field(reader, 8);
  if (fifth > 0x0F) reader->failed = true; /* BIT-7 */
  return value | fifth << 28;
}

static inline bit_writer writer_open(const posewire_output* output) {
  return (bit_writer){.data = output->data, .capacity = output->capacity};
}

static inline uint32_t writer_position(const bit_writer* writer) {
  return (uint32_t)(writer->next_byte * 8 + writer->pending_bits);
}

static inline void writer_store(bit_writer* writer, unsigned byte_count) {
  const uint64_t pending = writer->pending;
  if (writer->next_byte + byte_count <= writer->capacity) {
    for (unsigned i = 0; i < byte_count; ++i) {
      writer->data[writer->next_byte + i] = (uint8_t)(pending >> 8 * i);
    }
  }
  writer->next_byte += byte_count;
}

/* Writes 1 to 32 bits, in which `value` must fit. */
static inline void write_field(bit_writer* writer, uint32_t value, unsigned bits) {
  writer->pending |= (uint64_t)value << writer->pending_bits;
  writer->pending_bits += bits;
  if (writer->pending_bits >= 32) {
    writer_store(writer, 4);
    writer->pending >>= 32;
    writer->pending_bits -= 32;
  }
}

static inline void write_flag(bit_writer* writer, bool flag) { write_field(writer, flag, 1); }

static inline void write_varint(bit_writer* writer, uint32_t value) {
  for (; value >= 0x80; value >>= 7) { /* BIT-5 */
    write_field(writer, (value & 0x7F) | 0x80, 8);
  }
  write_field(writer, value, 8);
}

static inline uint32_t varint_bits(uint32_t value) {
  uint32_t bits = 8;
  for (; value >= 0x80; value >>= 7) {
    bits += 8;
  }
  return bits;
}

/* Pads the last byte with zeros (BIT-2) and sets the output's size. Refuses if it overflowed. */
static inline posewire_status writer_close(bit_writer* writer, posewire_output* output) {
  writer_store(writer, (writer->pending_bits + 7) / 8);
  if (writer->next_byte > writer->capacity) return POSEWIRE_REFUSED;
  output->size = writer->next_byte;
  return POSEWIRE_OK;
}

#endif /* EXAMPLE_BITS_H */
