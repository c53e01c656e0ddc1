// The wiring, and the main function that the Arduino core would supply.

#define SPIGLASS_IMPLEMENTATION
#include "SPI.h"

enum { BUTTON_PIN = 2, RESET_PIN = 8, DC_PIN = 9, CS_PIN = 10 };

SPIClass SPI;

void digitalWrite(uint8_t pin, uint8_t level) {
  if (pin == RESET_PIN) spiglass_reset(level);
  if (pin == DC_PIN) spiglass_dc(level);
  if (pin == CS_PIN) spiglass_cs(level);
}

// The button pulls its pin low.
int digitalRead(uint8_t pin) {
  return pin == BUTTON_PIN && spiglass_pressed(SPIGLASS_A) ? LOW : HIGH;
}

int analogRead(uint8_t pin) { return spiglass_stick(pin == A1 ? SPIGLASS_Y : SPIGLASS_X); }

int main() {
  setup();
  spiglass_frame("setup");
  for (;;) {
    spiglass_tick();
    loop();
    spiglass_frame("loop");
  }
}
