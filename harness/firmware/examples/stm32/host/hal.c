#include "main.h"
#define SPIGLASS_IMPLEMENTATION
#include "spiglass.h"

#define SPI_HZ 20000000
#define IS(name) (port == name##_GPIO_Port && (pins & name##_Pin))

GPIO_TypeDef port_a, port_c;

HAL_StatusTypeDef HAL_Init(void) { return HAL_OK; }

void HAL_Delay(uint32_t ms) { spiglass_wait_ms(ms); }

uint32_t HAL_GetTick(void) { return (uint32_t)(spiglass_now_ns() / 1000000); }

void HAL_GPIO_WritePin(GPIO_TypeDef *port, uint16_t pins, GPIO_PinState level) {
  if (IS(LCD_DC)) spiglass_dc(level);
  if (IS(LCD_RST)) spiglass_reset(level);
  if (IS(LCD_CS)) spiglass_cs(level);
}

/* The button pulls its pin low. */
GPIO_PinState HAL_GPIO_ReadPin(GPIO_TypeDef *port, uint16_t pins) {
  return IS(BUTTON) && spiglass_pressed(SPIGLASS_A) ? GPIO_PIN_RESET : GPIO_PIN_SET;
}

HAL_StatusTypeDef HAL_SPI_Init(SPI_HandleTypeDef *spi) {
  (void)spi;
  spiglass_clock(SPI_HZ, 0);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_SPI_Transmit(SPI_HandleTypeDef *spi, const uint8_t *bytes, uint16_t count,
                                   uint32_t timeout_ms) {
  (void)spi;
  (void)timeout_ms;
  spiglass_bytes(bytes, count);
  return HAL_OK;
}
