/* The pins, SPI and ADC of a PIC16 at 32 MHz, where an instruction cycle is 125 ns. */

#include "mcc_generated_files/mcc.h"
#define SPIGLASS_TAKE_STDOUT
#define SPIGLASS_IMPLEMENTATION
#include "spiglass.h"

#define SPI_HZ 8000000
/* An estimate: 17 cycles to load the buffer, poll the flag and return. */
#define BYTE_GAP_NS (17 * 125)
#define CONVERSION_US 20

enum { PINS = 40, NONE = -1 };

volatile uint8_t pic_cells[PINS], pic_unused[1];

/* The pin whose cell was last handed out, and the level that needs no write. */
static int open_pin = NONE, known_level;
static uint8_t latches[PINS];

static spiglass_pin *pin_at(int number) {
  static spiglass_pin *pins[PINS];
  char name[] = {'R', (char)('A' + number / 8), (char)('0' + number % 8), 0};
  if (!pins[number]) spiglass_pin_pull(pins[number] = spiglass_pin_named(name), 1);
  return pins[number];
}

void pic_catch_up(void) {
  int pin = open_pin;
  open_pin = NONE;
  if (pin == NONE || (pic_cells[pin] & 1) == known_level) return;
  spiglass_pin_write(pin_at(pin), latches[pin] = pic_cells[pin] & 1);
}

int pic_latch(int pin) {
  pic_catch_up();
  pic_cells[pin] = latches[pin];
  known_level = NONE;
  return open_pin = pin;
}

int pic_input(int pin) {
  pic_catch_up();
  pic_cells[pin] = (uint8_t)(known_level = spiglass_pin_read(pin_at(pin)));
  return open_pin = pin;
}

#undef main
void pic_main(void);

int main(void) {
  pic_main();
  pic_catch_up();
  return 0;
}

void SYSTEM_Initialize(void) { spiglass_clock(SPI_HZ, BYTE_GAP_NS); }

static uint8_t last_reply;

static uint8_t exchange(uint8_t byte) {
  pic_catch_up();
  return last_reply = spiglass_byte(byte);
}

static void exchange_block(const void *sent, void *replies, size_t count) {
  for (size_t at = 0; at < count; at++) {
    exchange(sent ? ((const uint8_t *)sent)[at] : 0);
    if (replies) ((uint8_t *)replies)[at] = last_reply;
  }
}

/* Under the names of MCC Classic, of its earlier versions and of MCC Melody. */
#define SPI_DRIVER(SPI)                                                                                \
  void SPI##_Initialize(void) { SYSTEM_Initialize(); }                                                 \
  bool SPI##_Open(spi1_modes_t mode) { return (void)mode, SYSTEM_Initialize(), true; }                 \
  void SPI##_Close(void) {}                                                                            \
  uint8_t SPI##_ExchangeByte(uint8_t byte) { return exchange(byte); }                                  \
  uint8_t SPI##_Exchange8bit(uint8_t byte) { return exchange(byte); }                                  \
  uint8_t SPI##_ByteExchange(uint8_t byte) { return exchange(byte); }                                  \
  void SPI##_WriteByte(uint8_t byte) { exchange(byte); }                                               \
  void SPI##_ByteWrite(uint8_t byte) { exchange(byte); }                                               \
  uint8_t SPI##_ReadByte(void) { return last_reply; }                                                  \
  void SPI##_ExchangeBlock(void *block, size_t count) { exchange_block(block, block, count); }         \
  void SPI##_BufferExchange(void *block, size_t count) { exchange_block(block, block, count); }        \
  void SPI##_WriteBlock(void *block, size_t count) { exchange_block(block, NULL, count); }             \
  void SPI##_BufferWrite(void *block, size_t count) { exchange_block(block, NULL, count); }            \
  void SPI##_ReadBlock(void *block, size_t count) { exchange_block(NULL, block, count); }              \
  void SPI##_BufferRead(void *block, size_t count) { exchange_block(NULL, block, count); }

SPI_DRIVER(SPI)
SPI_DRIVER(SPI1)
SPI_DRIVER(SPI2)

static adc_result_t conversion;

/* A channel's number is its pin's. With no control wired there, the first two are the stick. */
void ADCC_StartConversion(adcc_channel_t channel) {
  spiglass_pin *pin = pin_at((int)channel % PINS);
  int is_stick = (int)channel <= SPIGLASS_Y && !spiglass_pin_is_driven(pin);
  pic_catch_up();
  conversion = (adc_result_t)(is_stick ? (uint32_t)spiglass_stick(channel) : spiglass_pin_analog(pin, 10));
  spiglass_wait_us(CONVERSION_US);
}

bool ADCC_IsConversionDone(void) { return true; }

adc_result_t ADCC_GetConversionResult(void) { return conversion; }

adc_result_t ADCC_GetSingleConversion(adcc_channel_t channel) {
  ADCC_StartConversion(channel);
  return conversion;
}

adc_result_t ADC_GetConversion(adcc_channel_t channel) { return ADCC_GetSingleConversion(channel); }
