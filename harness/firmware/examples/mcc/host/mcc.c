/* A PIC16 at 32 MHz, where an instruction cycle is 125 ns. */

#include "mcc_generated_files/mcc.h"
#define SPIGLASS_IMPLEMENTATION
#include "spiglass.h"

#define SPI_HZ 8000000
/* An estimate: 17 cycles to load the buffer, poll the flag and return. */
#define BYTE_GAP_NS (17 * 125)
#define CONVERSION_US 20

static adc_result_t conversion;

void SYSTEM_Initialize(void) { LCD_CS_SetHigh(); }

bool SPI1_Open(spi1_modes_t mode) {
  (void)mode;
  spiglass_clock(SPI_HZ, BYTE_GAP_NS);
  return true;
}

uint8_t SPI1_ExchangeByte(uint8_t byte) {
  spiglass_byte(byte);
  return 0;
}

void ADCC_StartConversion(adcc_channel_t channel) {
  conversion = (adc_result_t)spiglass_stick(channel);
  spiglass_wait_us(CONVERSION_US);
}

bool ADCC_IsConversionDone(void) { return true; }

adc_result_t ADCC_GetConversionResult(void) { return conversion; }

adc_result_t ADCC_GetSingleConversion(adcc_channel_t channel) {
  ADCC_StartConversion(channel);
  return conversion;
}
