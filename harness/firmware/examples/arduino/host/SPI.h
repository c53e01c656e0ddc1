// Stands in for Arduino's SPI library.

#pragma once

#include "Arduino.h"

enum { MSBFIRST = 1 };
enum { SPI_MODE0 };

struct SPISettings {
  SPISettings(uint32_t clock, uint8_t, uint8_t) : hz(clock) {}
  uint32_t hz;
};

struct SPIClass {
  // An estimate for an AVR at 16 MHz: 8 cycles between one byte and the next.
  static const uint32_t BYTE_GAP_NS = 500;

  void begin() {}
  void beginTransaction(SPISettings settings) { spiglass_clock(settings.hz, BYTE_GAP_NS); }
  void endTransaction() {}

  uint8_t transfer(uint8_t byte) {
    spiglass_byte(byte);
    return 0;
  }

  uint16_t transfer16(uint16_t word) {
    transfer(word >> 8);
    return transfer(word & 0xFF);
  }
};

extern SPIClass SPI;
