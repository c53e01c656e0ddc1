// Stands in for the Arduino core.

#pragma once

#include <stddef.h>
#include <stdint.h>
#include "spiglass.h"

enum { LOW, HIGH };
enum { INPUT, OUTPUT, INPUT_PULLUP };
enum { A0 = 14, A1 };

void digitalWrite(uint8_t pin, uint8_t level);
int digitalRead(uint8_t pin);
int analogRead(uint8_t pin);

inline void pinMode(uint8_t, uint8_t) {}
inline void delay(uint32_t ms) { spiglass_wait_ms(ms); }
inline void delayMicroseconds(uint32_t us) { spiglass_wait_us(us); }
inline uint32_t millis() { return (uint32_t)(spiglass_now_ns() / 1000000); }
inline uint32_t micros() { return (uint32_t)(spiglass_now_ns() / 1000); }
inline void tone(uint8_t, unsigned hz) { spiglass_tone(hz); }
inline void noTone(uint8_t) { spiglass_tone(0); }

void setup();
void loop();
