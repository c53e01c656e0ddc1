// An Uno with an ILI9341. A red gauge follows a knob, and the button turns it yellow and beeps.

#include <SPI.h>

const uint8_t BUTTON = 2, BUZZER = 3, TFT_RST = 8, TFT_DC = 9, TFT_CS = 10;
const uint16_t WIDTH = 240, HEIGHT = 320;
const uint16_t BLACK = 0x0000, RED = 0xF800, YELLOW = 0xFFE0;

void command(uint8_t opcode) {
  digitalWrite(TFT_DC, LOW);
  SPI.transfer(opcode);
  digitalWrite(TFT_DC, HIGH);
}

void fill(uint16_t x, uint16_t y, uint16_t width, uint16_t height, uint16_t colour) {
  if (width == 0) return;
  command(0x2A);
  SPI.transfer16(x);
  SPI.transfer16(x + width - 1);
  command(0x2B);
  SPI.transfer16(y);
  SPI.transfer16(y + height - 1);
  command(0x2C);
  for (uint32_t left = (uint32_t)width * height; left > 0; left--) SPI.transfer16(colour);
}

void setup() {
  pinMode(BUTTON, INPUT_PULLUP);
  pinMode(TFT_RST, OUTPUT);
  pinMode(TFT_DC, OUTPUT);
  pinMode(TFT_CS, OUTPUT);
  SPI.begin();
  SPI.beginTransaction(SPISettings(8000000, MSBFIRST, SPI_MODE0));
  digitalWrite(TFT_CS, LOW);
  digitalWrite(TFT_RST, LOW);
  delay(10);
  digitalWrite(TFT_RST, HIGH);
  delay(120);
  command(0x36);  // Portrait.
  SPI.transfer(0x48);
  command(0x3A);  // 16 bits a pixel.
  SPI.transfer(0x55);
  command(0x11);
  delay(120);
  command(0x29);
  fill(0, 0, WIDTH, HEIGHT, BLACK);
}

void loop() {
  uint16_t length = (uint32_t)analogRead(A0) * WIDTH / 1023;
  bool isPressed = digitalRead(BUTTON) == LOW;
  if (isPressed) tone(BUZZER, 440);
  else noTone(BUZZER);
  fill(0, 150, length, 20, isPressed ? YELLOW : RED);
  fill(length, 150, WIDTH - length, 20, BLACK);
}
