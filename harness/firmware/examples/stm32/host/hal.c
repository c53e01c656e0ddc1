/* The HAL's clocks and tick. It brings in the rest of the stand-in, and needs no changes. */

#define _DEFAULT_SOURCE 1
static const char *adc_input_as_pin(const char *name);
#define SPIGLASS_PIN_NAME adc_input_as_pin
#define SPIGLASS_TAKE_STDOUT
#define SPIGLASS_IMPLEMENTATION
#include "stm32_hal.h"

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)
/* A callback that the firmware may define for itself. */
#define CALLBACK(name, Argument) __weak void name(Argument argument) { (void)argument; }

/* A callback may wait for a transfer or for the tick, so those interrupt it. */
enum { TICK_PRIORITY = 1, TRANSFER_PRIORITY = 2 };

/* Until the firmware sets its clocks. */
uint32_t SystemCoreClock = 40000000;
static uint32_t source_hz[RCC_SYSCLKSOURCE_PLLCLK + 1], bus_dividers[3] = {0, 1, 1};

static uint32_t or_one(uint32_t factor) { return factor ? factor : 1; }

HAL_StatusTypeDef hal_start_oscillators(const RCC_OscInitTypeDef *wanted, uint32_t hse, uint32_t hsi, double factor) {
  static const uint16_t msi_khz[] = {100, 200, 400, 800, 1000, 2000, 4000, 8000, 16000, 24000, 32000, 48000};
  source_hz[RCC_SYSCLKSOURCE_HSI] = hsi;
  source_hz[RCC_PLLSOURCE_HSI_DIV2] = hsi / 2;
  source_hz[RCC_SYSCLKSOURCE_HSE] = hse;
  source_hz[RCC_SYSCLKSOURCE_MSI] = msi_khz[wanted->MSIClockRange % 12] * 1000U;
  if (wanted->PLL.PLLState == RCC_PLL_ON) {
    source_hz[RCC_SYSCLKSOURCE_PLLCLK] = (uint32_t)(source_hz[wanted->PLL.PLLSource] * factor + 0.5);
  }
  return HAL_OK;
}

HAL_StatusTypeDef HAL_RCC_ClockConfig(const RCC_ClkInitTypeDef *wanted, uint32_t latency) {
  (void)latency;
  if (source_hz[wanted->SYSCLKSource] == 0) return HAL_ERROR;
  SystemCoreClock = source_hz[wanted->SYSCLKSource] / or_one(wanted->AHBCLKDivider);
  bus_dividers[1] = or_one(wanted->APB1CLKDivider);
  /* Small chips have one bus. */
  bus_dividers[2] = wanted->ClockType & RCC_CLOCKTYPE_PCLK2 ? or_one(wanted->APB2CLKDivider) : bus_dividers[1];
  return HAL_OK;
}

uint32_t HAL_RCC_GetPCLK1Freq(void) { return SystemCoreClock / bus_dividers[1]; }
uint32_t HAL_RCC_GetPCLK2Freq(void) { return SystemCoreClock / bus_dividers[2]; }

void hal_spend(uint32_t cycles) {
  hal_catch_up();
  spiglass_wait_ns((cycles * NS_PER_S + SystemCoreClock - 1) / SystemCoreClock);
}

static uint64_t now_ns(void) {
  hal_catch_up();
  return spiglass_now_ns();
}

static spiglass_interrupt system_tick;

static void on_system_tick(void *unused) {
  (void)unused;
  SysTick_Handler();
}

/* Firmware that has no use for the tick's interrupt runs faster without it. */
__weak void HAL_SYSTICK_Callback(void) { spiglass_cancel(&system_tick); }
__weak void SysTick_Handler(void) { HAL_SYSTICK_Callback(); }
__weak void HAL_MspInit(void) {}

HAL_StatusTypeDef HAL_Init(void) {
  system_tick.handler = on_system_tick;
  system_tick.priority = TICK_PRIORITY;
  spiglass_schedule(&system_tick, NS_PER_MS - now_ns() % NS_PER_MS, NS_PER_MS);
  HAL_MspInit();
  return HAL_OK;
}

uint32_t HAL_GetTick(void) { return (uint32_t)(now_ns() / NS_PER_MS); }

/* Like ST's, it waits for one tick more than it is asked to. */
void HAL_Delay(uint32_t ms) { spiglass_wait_ns((ms + UINT64_C(1)) * NS_PER_MS - now_ns() % NS_PER_MS); }

uint32_t HAL_RNG_GetRandomNumber(RNG_HandleTypeDef *rng) {
  static uint64_t state;
  (void)rng;
  state = (state ? state : spiglass_seed()) * UINT64_C(6364136223846793005) + 1;
  return (uint32_t)(state >> 32);
}

static void take_interrupt(const void *source, void (*call_back)(void *), void *context);

#include "hal/adc.c"
#include "hal/gpio.c"
#include "hal/serial.c"
#include "hal/spi.c"
#include "hal/timers.c"

struct vector {
  const void *source;
  void (*handler)(void);
};

#include "hal/vectors.h"

/* What the HAL has yet to do for the interrupt in progress. */
static struct request {
  void (*call_back)(void *);
  void *context;
} request;

void hal_handle_interrupt(void) {
  struct request taken = request;
  request.call_back = NULL;
  if (taken.call_back) taken.call_back(taken.context);
}

/* The firmware's own handler calls the HAL's, which calls back. A driver tried by itself has none. */
static void take_interrupt(const void *source, void (*call_back)(void *), void *context) {
  struct request outer = request;
  request.call_back = call_back;
  request.context = context;
  for (const struct vector *vector = vectors; vector->handler; vector++) {
    if (vector->source == source) vector->handler();
  }
  hal_handle_interrupt();
  request = outer;
}
