/* A PIC16 with an ILI9488. The stick moves an orange square, and the button adds a star. */

#include <stdlib.h>
#include "mcc_generated_files/mcc.h"

#define WIDTH 480
#define HEIGHT 320
#define SIDE 16
#define STEP 8
#define BLACK 0x000000UL
#define ORANGE 0xFFA500UL
#define WHITE 0xFFFFFFUL

static void send(uint8_t byte) {
  LCD_CS_SetLow();
  SPI1_ExchangeByte(byte);
  LCD_CS_SetHigh();
}

static void command(uint8_t opcode) {
  LCD_DC_SetLow();
  send(opcode);
  LCD_DC_SetHigh();
}

static void set_range(uint8_t opcode, uint16_t first, uint16_t count) {
  uint16_t last = first + count - 1;
  command(opcode);
  send(first >> 8);
  send(first & 0xFF);
  send(last >> 8);
  send(last & 0xFF);
}

static void fill(uint16_t x, uint16_t y, uint16_t width, uint16_t height, uint32_t rgb) {
  set_range(0x2A, x, width);
  set_range(0x2B, y, height);
  command(0x2C);
  for (uint32_t left = (uint32_t)width * height; left > 0; left--) {
    send(rgb >> 16);
    send(rgb >> 8 & 0xFF);
    send(rgb & 0xFF);
  }
}

static void start_display(void) {
  LCD_RST_SetLow();
  __delay_ms(10);
  LCD_RST_SetHigh();
  __delay_ms(120);
  command(0x36); /* Landscape. */
  send(0xE8);
  command(0x3A); /* 18 bits a pixel. */
  send(0x66);
  command(0x11);
  __delay_ms(120);
  command(0x29);
}

static uint16_t moved(uint16_t position, adc_result_t reading, uint16_t size) {
  if (reading > 768 && position + STEP + SIDE <= size) return position + STEP;
  if (reading < 256 && position >= STEP) return position - STEP;
  return position;
}

int main(void) {
  uint16_t x = 232, y = 152;
  SYSTEM_Initialize();
  SPI1_Open(SPI1_DEFAULT);
  start_display();
  fill(0, 0, WIDTH, HEIGHT, BLACK);
  while (1) {
    adc_result_t stick_x = ADCC_GetSingleConversion(JOY_X);
    adc_result_t stick_y = ADCC_GetSingleConversion(JOY_Y);
    fill(x, y, SIDE, SIDE, BLACK);
    x = moved(x, stick_x, WIDTH);
    y = moved(y, stick_y, HEIGHT);
    if (!BUTTON_GetValue()) {
      uint16_t star_x = rand() % WIDTH;
      uint16_t star_y = rand() % HEIGHT;
      fill(star_x, star_y, 1, 1, WHITE);
    }
    fill(x, y, SIDE, SIDE, ORANGE);
    __delay_ms(150);
  }
}
