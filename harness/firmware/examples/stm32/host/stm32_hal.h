/* Stands in for ST's HAL, of any family. Bits that the stand-in reads are an STM32F4's. */

#ifndef STM32_HAL_H
#define STM32_HAL_H

#include <stddef.h>
#include <stdint.h>

#define SPIGLASS_WATCH_LOOPS
#include "spiglass.h"
#include "stm32_names.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Define HSE_VALUE for the build to name the crystal. Otherwise it is 8 MHz, or 25 MHz where the
 * PLL's divider would bring 8 below the 1 MHz that a PLL needs. */
#ifdef HSE_VALUE
#define HAL_HSE_HZ(wanted) HSE_VALUE
#else
#define HAL_HSE_HZ(wanted) (HAL_PLL_INPUT_DIVIDER(wanted) > 8 ? 25000000U : 8000000U)
#endif

#define __IO volatile
#ifndef __weak
#define __weak __attribute__((weak))
#endif
#define __STATIC_INLINE static inline
#define __ALIGNED(bytes) __attribute__((aligned(bytes)))
#define UNUSED(value) ((void)(value))
#define SET_BIT(reg, bits) ((reg) |= (bits))
#define CLEAR_BIT(reg, bits) ((reg) &= ~(bits))
#define READ_BIT(reg, bits) ((reg) & (bits))
#define WRITE_REG(reg, value) ((reg) = (value))
#define MODIFY_REG(reg, cleared, set) ((reg) = ((reg) & ~(cleared)) | (set))
#define __REV(word) __builtin_bswap32(word)
#define __REVSH(half) ((int16_t)__builtin_bswap16(half))
#define __REV16(word) (((uint32_t)(word) & 0xFF00FF00U) >> 8 | ((uint32_t)(word) & 0x00FF00FFU) << 8)
#define __NOP() hal_spend(1)
#define __WFI() (hal_catch_up(), spiglass_sleep(1000000))
#define __disable_irq() ((void)spiglass_mask_interrupts(1))
#define __enable_irq() ((void)spiglass_mask_interrupts(0))
#define HAL_MAX_DELAY 0xFFFFFFFFU

typedef enum { HAL_OK, HAL_ERROR, HAL_BUSY, HAL_TIMEOUT } HAL_StatusTypeDef;
typedef enum { RESET, SET } FlagStatus, ITStatus;
typedef enum { DISABLE, ENABLE } FunctionalState;
typedef int IRQn_Type;

/* Registers that act when they are used. Each use first calls the stand-in, which then acts on what
 * was written before and brings up to date what may be read. The functions give 0. */
int hal_catch_up(void), hal_use_port(void), hal_read_ports(void), hal_read_counters(void);
void hal_spend(uint32_t cycles);
#define BSRR set_reset[hal_use_port()]
#define BRR reset[hal_use_port()]
#define ODR output[hal_use_port()]
#define IDR input[hal_read_ports()]
#define CNT count[hal_read_counters()]
#define CYCCNT count[hal_read_counters()]

/* ---- Clocks and the tick ---- */

typedef struct {
  uint32_t OscillatorType, HSEState, HSEPredivValue, LSEState, HSIState, HSIDiv, HSICalibrationValue, LSIState;
  uint32_t HSI14State, HSI14CalibrationValue, HSI48State, MSIState, MSICalibrationValue, MSIClockRange;
  struct {
    uint32_t PLLState, PLLSource, PLLMUL, PREDIV, PLLDIV, PLLM, PLLN, PLLP, PLLQ, PLLR;
    uint32_t PLLRGE, PLLVCOSEL, PLLFRACN;
  } PLL;
} RCC_OscInitTypeDef;
typedef struct {
  uint32_t ClockType, SYSCLKSource, SYSCLKDivider, AHBCLKDivider;
  uint32_t APB1CLKDivider, APB2CLKDivider, APB3CLKDivider, APB4CLKDivider;
} RCC_ClkInitTypeDef;
typedef struct {
  uint32_t PeriphClockSelection, AdcClockSelection, UsbClockSelection, Clk48ClockSelection, I2c1ClockSelection;
  uint32_t Usart1ClockSelection, Usart2ClockSelection, Usart3ClockSelection, Adc12ClockSelection;
} RCC_PeriphCLKInitTypeDef;
typedef struct { __IO uint32_t CTRL, DEMCR, count[1]; } DWT_Type;

extern uint32_t SystemCoreClock;
extern DWT_Type hal_cycle_counter;
#define DWT (&hal_cycle_counter)
#define CoreDebug DWT

HAL_StatusTypeDef HAL_Init(void);
void HAL_Delay(uint32_t ms);
uint32_t HAL_GetTick(void);
HAL_StatusTypeDef hal_start_oscillators(const RCC_OscInitTypeDef *, uint32_t hse, uint32_t hsi, double factor);
/* The family's header says how fast its own oscillator is, and how its PLL is set. */
#define HAL_RCC_OscConfig(wanted)                               \
  hal_start_oscillators(wanted, HAL_HSE_HZ(wanted), HAL_HSI_HZ, \
                        HAL_PLL_FACTOR((wanted)->PLL) / (HAL_PLL_INPUT_DIVIDER(wanted) ? HAL_PLL_INPUT_DIVIDER(wanted) : 1))
HAL_StatusTypeDef HAL_RCC_ClockConfig(const RCC_ClkInitTypeDef *, uint32_t latency);
uint32_t HAL_RCC_GetPCLK1Freq(void), HAL_RCC_GetPCLK2Freq(void);
#define HAL_RCC_GetHCLKFreq() SystemCoreClock
#define HAL_RCC_GetSysClockFreq() SystemCoreClock
void HAL_MspInit(void), SysTick_Handler(void), HAL_SYSTICK_Callback(void);
void hal_handle_interrupt(void);
#define HAL_SYSTICK_IRQHandler HAL_SYSTICK_Callback

/* ---- GPIO and EXTI ---- */

typedef enum { GPIO_PIN_RESET, GPIO_PIN_SET } GPIO_PinState;
typedef struct { __IO uint32_t set_reset[1], reset[1], output[1], input[1]; } GPIO_TypeDef;
typedef struct { uint32_t Pin, Mode, Pull, Speed, Alternate; } GPIO_InitTypeDef;
extern GPIO_TypeDef hal_ports[11];

void HAL_GPIO_Init(GPIO_TypeDef *, const GPIO_InitTypeDef *);
void HAL_GPIO_WritePin(GPIO_TypeDef *, uint16_t pins, int level);
void HAL_GPIO_TogglePin(GPIO_TypeDef *, uint16_t pins);
GPIO_PinState HAL_GPIO_ReadPin(GPIO_TypeDef *, uint16_t pins);
void HAL_GPIO_EXTI_Callback(uint16_t pin);
void HAL_GPIO_EXTI_Rising_Callback(uint16_t pin), HAL_GPIO_EXTI_Falling_Callback(uint16_t pin);
/* Only EXTI's interrupts can be turned off. The number of each is the mask of its lines. */
void HAL_NVIC_EnableIRQ(IRQn_Type), HAL_NVIC_DisableIRQ(IRQn_Type), HAL_NVIC_ClearPendingIRQ(IRQn_Type);
#define NVIC_EnableIRQ HAL_NVIC_EnableIRQ
#define NVIC_DisableIRQ HAL_NVIC_DisableIRQ
#define NVIC_ClearPendingIRQ HAL_NVIC_ClearPendingIRQ
#define __HAL_GPIO_EXTI_CLEAR_IT HAL_NVIC_ClearPendingIRQ

/* ---- DMA and SPI ---- */

typedef enum { HAL_DMA_STATE_RESET, HAL_DMA_STATE_READY, HAL_DMA_STATE_BUSY } HAL_DMA_StateTypeDef;
typedef union { __IO uint32_t CR, CCR; } DMA_Stream_TypeDef, DMA_Channel_TypeDef;
typedef struct __DMA_HandleTypeDef {
  DMA_Stream_TypeDef *Instance;
  struct {
    uint32_t Channel, Request, Direction, PeriphInc, MemInc, PeriphDataAlignment, MemDataAlignment;
    uint32_t Mode, Priority, FIFOMode, FIFOThreshold, MemBurst, PeriphBurst;
  } Init;
  __IO HAL_DMA_StateTypeDef State;
  void *Parent;
} DMA_HandleTypeDef;
extern DMA_Stream_TypeDef hal_streams[18];

HAL_StatusTypeDef HAL_DMA_Init(DMA_HandleTypeDef *);
HAL_DMA_StateTypeDef HAL_DMA_GetState(DMA_HandleTypeDef *);
HAL_StatusTypeDef HAL_DMA_PollForTransfer(DMA_HandleTypeDef *, uint32_t level, uint32_t timeout_ms);
#define __HAL_LINKDMA(handle, field, dma) ((handle)->field = &(dma), (dma).Parent = (handle))

typedef enum {
  HAL_SPI_STATE_RESET, HAL_SPI_STATE_READY, HAL_SPI_STATE_BUSY,
  HAL_SPI_STATE_BUSY_TX, HAL_SPI_STATE_BUSY_RX, HAL_SPI_STATE_BUSY_TX_RX
} HAL_SPI_StateTypeDef;
/* It has no DR, since a write of one byte to memory cannot be noticed. */
typedef struct { __IO uint32_t CR1, CR2, SR; } SPI_TypeDef;
typedef struct __SPI_HandleTypeDef {
  SPI_TypeDef *Instance;
  struct {
    uint32_t Mode, Direction, DataSize, CLKPolarity, CLKPhase, NSS, BaudRatePrescaler, FirstBit;
    uint32_t TIMode, CRCCalculation, CRCPolynomial, CRCLength, NSSPMode, NSSPolarity, FifoThreshold;
    uint32_t TxCRCInitializationPattern, RxCRCInitializationPattern, MasterSSIdleness;
    uint32_t MasterInterDataIdleness, MasterReceiverAutoSusp, MasterKeepIOState, IOSwap;
  } Init;
  DMA_HandleTypeDef *hdmatx, *hdmarx;
  __IO HAL_SPI_StateTypeDef State;
  __IO uint32_t ErrorCode;
} SPI_HandleTypeDef;
extern SPI_TypeDef hal_spis[7];

HAL_StatusTypeDef HAL_SPI_Init(SPI_HandleTypeDef *), HAL_SPI_DeInit(SPI_HandleTypeDef *);
HAL_StatusTypeDef HAL_SPI_Abort(SPI_HandleTypeDef *);
HAL_SPI_StateTypeDef HAL_SPI_GetState(const SPI_HandleTypeDef *);
#define HAL_SPI_DMAStop HAL_SPI_Abort
#define __HAL_SPI_GET_FLAG(spi, flag) (spiglass_now_ns(), ((spi)->Instance->SR & (flag)) == (flag))

HAL_StatusTypeDef HAL_SPI_Transmit(SPI_HandleTypeDef *, const uint8_t *, uint16_t count, uint32_t timeout_ms);
HAL_StatusTypeDef HAL_SPI_Receive(SPI_HandleTypeDef *, uint8_t *, uint16_t count, uint32_t timeout_ms);
HAL_StatusTypeDef HAL_SPI_TransmitReceive(SPI_HandleTypeDef *, const uint8_t *, uint8_t *, uint16_t, uint32_t);
HAL_StatusTypeDef hal_start_transfer(SPI_HandleTypeDef *, const void *sent, void *received, uint16_t, int by_dma);
#define HAL_SPI_Transmit_IT(spi, bytes, count) hal_start_transfer(spi, bytes, NULL, count, 0)
#define HAL_SPI_Transmit_DMA(spi, bytes, count) hal_start_transfer(spi, bytes, NULL, count, 1)
#define HAL_SPI_Receive_IT(spi, bytes, count) hal_start_transfer(spi, NULL, bytes, count, 0)
#define HAL_SPI_Receive_DMA(spi, bytes, count) hal_start_transfer(spi, NULL, bytes, count, 1)
#define HAL_SPI_TransmitReceive_IT(spi, sent, received, count) hal_start_transfer(spi, sent, received, count, 0)
#define HAL_SPI_TransmitReceive_DMA(spi, sent, received, count) hal_start_transfer(spi, sent, received, count, 1)
void HAL_SPI_MspInit(SPI_HandleTypeDef *), HAL_SPI_TxHalfCpltCallback(SPI_HandleTypeDef *);
void HAL_SPI_TxCpltCallback(SPI_HandleTypeDef *), HAL_SPI_RxCpltCallback(SPI_HandleTypeDef *);
void HAL_SPI_TxRxCpltCallback(SPI_HandleTypeDef *);

/* ---- Timers ---- */

typedef struct { __IO uint32_t CR1, PSC, ARR, CCR1, CCR2, CCR3, CCR4, count[1]; } TIM_TypeDef;
typedef struct {
  TIM_TypeDef *Instance;
  struct { uint32_t Prescaler, CounterMode, Period, ClockDivision, RepetitionCounter, AutoReloadPreload; } Init;
} TIM_HandleTypeDef;
typedef struct { uint32_t ClockSource; } TIM_ClockConfigTypeDef;
typedef struct { uint32_t MasterOutputTrigger, MasterOutputTrigger2, MasterSlaveMode; } TIM_MasterConfigTypeDef;
typedef struct {
  uint32_t OCMode, Pulse, OCPolarity, OCNPolarity, OCFastMode, OCIdleState, OCNIdleState;
} TIM_OC_InitTypeDef;
typedef struct {
  uint32_t OffStateRunMode, OffStateIDLEMode, LockLevel, DeadTime, BreakState, BreakPolarity, BreakFilter;
  uint32_t Break2State, Break2Polarity, Break2Filter, AutomaticOutput;
} TIM_BreakDeadTimeConfigTypeDef;
typedef struct {
  uint32_t EncoderMode, IC1Polarity, IC1Selection, IC1Prescaler, IC1Filter;
  uint32_t IC2Polarity, IC2Selection, IC2Prescaler, IC2Filter;
} TIM_Encoder_InitTypeDef;
extern TIM_TypeDef hal_timers[18];

HAL_StatusTypeDef HAL_TIM_Base_Init(TIM_HandleTypeDef *), HAL_TIM_Base_Stop(TIM_HandleTypeDef *);
HAL_StatusTypeDef HAL_TIM_Base_Start(TIM_HandleTypeDef *), HAL_TIM_Base_Start_IT(TIM_HandleTypeDef *);
HAL_StatusTypeDef HAL_TIM_Encoder_Init(TIM_HandleTypeDef *, const TIM_Encoder_InitTypeDef *);
void HAL_TIM_PeriodElapsedCallback(TIM_HandleTypeDef *);
#define HAL_TIM_PWM_Init HAL_TIM_Base_Init
#define HAL_TIM_Base_Stop_IT HAL_TIM_Base_Stop
#define __HAL_TIM_GET_COUNTER(timer) ((timer)->Instance->CNT)
#define __HAL_TIM_SET_COUNTER(timer, value) ((timer)->Instance->CNT = (value))
#define __HAL_TIM_GET_AUTORELOAD(timer) ((timer)->Instance->ARR)
#define __HAL_TIM_SET_AUTORELOAD(timer, value) ((timer)->Instance->ARR = (timer)->Init.Period = (value))
#define __HAL_TIM_SET_PRESCALER(timer, value) ((timer)->Instance->PSC = (value))
#define __HAL_TIM_GET_COMPARE(timer, channel) ((&(timer)->Instance->CCR1)[(channel) / 4])
#define __HAL_TIM_SET_COMPARE(timer, channel, value) (__HAL_TIM_GET_COMPARE(timer, channel) = (value))

/* ---- ADC, UART, I2C and RNG. An instance of these is only an address. ---- */

typedef struct { char unused; } ADC_TypeDef, USART_TypeDef, I2C_TypeDef, RNG_TypeDef;
extern ADC_TypeDef hal_adcs[4], hal_uarts[9], hal_others[5];

typedef struct {
  ADC_TypeDef *Instance;
  struct {
    uint32_t ClockPrescaler, Resolution, DataAlign, ScanConvMode, EOCSelection, ContinuousConvMode;
    uint32_t NbrOfConversion, DiscontinuousConvMode, NbrOfDiscConversion, ExternalTrigConv, ExternalTrigConvEdge;
    uint32_t DMAContinuousRequests, LowPowerAutoWait, LowPowerAutoPowerOff, Overrun, OversamplingMode;
  } Init;
  DMA_HandleTypeDef *DMA_Handle;
} ADC_HandleTypeDef;
typedef struct { uint32_t Channel, Rank, SamplingTime, SingleDiff, OffsetNumber, Offset; } ADC_ChannelConfTypeDef;
typedef struct { uint32_t Mode; } ADC_MultiModeTypeDef;

HAL_StatusTypeDef HAL_ADC_Init(ADC_HandleTypeDef *), HAL_ADC_Stop(ADC_HandleTypeDef *);
HAL_StatusTypeDef HAL_ADC_ConfigChannel(ADC_HandleTypeDef *, const ADC_ChannelConfTypeDef *);
HAL_StatusTypeDef HAL_ADC_Start(ADC_HandleTypeDef *), HAL_ADC_Start_IT(ADC_HandleTypeDef *);
HAL_StatusTypeDef HAL_ADC_Start_DMA(ADC_HandleTypeDef *, uint32_t *readings, uint32_t count);
HAL_StatusTypeDef HAL_ADC_PollForConversion(ADC_HandleTypeDef *, uint32_t timeout_ms);
uint32_t HAL_ADC_GetValue(ADC_HandleTypeDef *);
void HAL_ADC_MspInit(ADC_HandleTypeDef *), HAL_ADC_ConvCpltCallback(ADC_HandleTypeDef *);
#define HAL_ADC_Stop_IT HAL_ADC_Stop
#define HAL_ADC_Stop_DMA HAL_ADC_Stop

typedef struct {
  USART_TypeDef *Instance;
  struct {
    uint32_t BaudRate, WordLength, StopBits, Parity, Mode, HwFlowCtl, OverSampling, OneBitSampling, ClockPrescaler;
  } Init;
  struct { uint32_t AdvFeatureInit; } AdvancedInit;
  DMA_HandleTypeDef *hdmatx, *hdmarx;
} UART_HandleTypeDef;

HAL_StatusTypeDef HAL_UART_Init(UART_HandleTypeDef *);
HAL_StatusTypeDef HAL_UART_Transmit(UART_HandleTypeDef *, const void *, uint16_t count, uint32_t timeout_ms);
HAL_StatusTypeDef HAL_UART_Receive(UART_HandleTypeDef *, void *, uint16_t count, uint32_t timeout_ms);
HAL_StatusTypeDef HAL_UART_Transmit_IT(UART_HandleTypeDef *, const void *, uint16_t count);
HAL_StatusTypeDef HAL_UART_Receive_IT(UART_HandleTypeDef *, void *, uint16_t count);
void HAL_UART_TxCpltCallback(UART_HandleTypeDef *), HAL_UART_RxCpltCallback(UART_HandleTypeDef *);
#define HAL_UART_Transmit_DMA HAL_UART_Transmit_IT
#define HAL_UART_Receive_DMA HAL_UART_Receive_IT

typedef struct {
  I2C_TypeDef *Instance;
  struct {
    uint32_t ClockSpeed, DutyCycle, Timing, OwnAddress1, AddressingMode, DualAddressMode;
    uint32_t OwnAddress2, OwnAddress2Masks, GeneralCallMode, NoStretchMode;
  } Init;
} I2C_HandleTypeDef;

HAL_StatusTypeDef HAL_I2C_Master_Transmit(I2C_HandleTypeDef *, uint16_t address, const void *, uint16_t, uint32_t);
HAL_StatusTypeDef HAL_I2C_Master_Receive(I2C_HandleTypeDef *, uint16_t address, void *, uint16_t, uint32_t);
HAL_StatusTypeDef HAL_I2C_Mem_Write(I2C_HandleTypeDef *, uint16_t, uint16_t, uint16_t, const void *, uint16_t, uint32_t);
HAL_StatusTypeDef HAL_I2C_Mem_Read(I2C_HandleTypeDef *, uint16_t, uint16_t, uint16_t, void *, uint16_t, uint32_t);
#define HAL_I2C_IsDeviceReady(i2c, address, tries, ms) HAL_I2C_Master_Transmit(i2c, address, "", 0, ms)

typedef struct { RNG_TypeDef *Instance; } RNG_HandleTypeDef;
uint32_t HAL_RNG_GetRandomNumber(RNG_HandleTypeDef *);
#define HAL_RNG_GenerateRandomNumber(rng, number) (*(number) = HAL_RNG_GetRandomNumber(rng), hal_ignore(0))

/* What has no effect here calls this, so that its arguments still count as used. */
static inline HAL_StatusTypeDef hal_ignore(int first, ...) { return (HAL_StatusTypeDef)first; }

#ifdef __cplusplus
}
#endif
#endif
