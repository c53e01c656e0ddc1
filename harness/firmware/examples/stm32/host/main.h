/* Stands in for CubeMX's main.h and the HAL behind it. Give the pins the names that yours have. */

#ifndef MAIN_H
#define MAIN_H

#include <stddef.h>
#include <stdint.h>

typedef enum { HAL_OK } HAL_StatusTypeDef;
typedef enum { GPIO_PIN_RESET, GPIO_PIN_SET } GPIO_PinState;
typedef struct { uint32_t ODR; } GPIO_TypeDef;
typedef struct { void *Instance; } SPI_HandleTypeDef;

extern GPIO_TypeDef port_a, port_c;

#define HAL_MAX_DELAY 0xFFFFFFFFU
#define LCD_DC_GPIO_Port (&port_a)
#define LCD_DC_Pin 0x0004
#define LCD_RST_GPIO_Port (&port_a)
#define LCD_RST_Pin 0x0008
#define LCD_CS_GPIO_Port (&port_a)
#define LCD_CS_Pin 0x0010
#define BUTTON_GPIO_Port (&port_c)
#define BUTTON_Pin 0x2000

HAL_StatusTypeDef HAL_Init(void);
void HAL_Delay(uint32_t ms);
uint32_t HAL_GetTick(void);
void HAL_GPIO_WritePin(GPIO_TypeDef *port, uint16_t pins, GPIO_PinState level);
GPIO_PinState HAL_GPIO_ReadPin(GPIO_TypeDef *port, uint16_t pin);
HAL_StatusTypeDef HAL_SPI_Init(SPI_HandleTypeDef *spi);
HAL_StatusTypeDef HAL_SPI_Transmit(SPI_HandleTypeDef *spi, const uint8_t *bytes, uint16_t count,
                                   uint32_t timeout_ms);

#endif
