// stm32_names.h: the constants and empty calls that CubeMX's code uses, and a header for each family.

import { defines, expand } from "../../name_patterns.ts";

/** The stand-in reads these. Those of SPI and DMA registers are an STM32F4's. */
const VALUES = `
  RCC_SYSCLKSOURCE_HSI=0 RCC_SYSCLKSOURCE_HSE=1 RCC_SYSCLKSOURCE_MSI=2 RCC_SYSCLKSOURCE_PLLCLK=4
  RCC_PLLSOURCE_HSI=0 RCC_PLLSOURCE_HSE=1 RCC_PLLSOURCE_MSI=2 RCC_PLLSOURCE_HSI_DIV2=3 RCC_PLL_ON=2
  RCC_CLOCKTYPE_PCLK2=8 GPIO_PIN_{All,ALL}=0xFFFFU GPIO_PULLUP=1 GPIO_PULLDOWN=2
  GPIO_MODE_IT_FALLING=SPIGLASS_FALLING GPIO_MODE_IT_RISING=SPIGLASS_RISING GPIO_MODE_IT_RISING_FALLING=3
  GPIO_MODE_OUTPUT_PP=4 GPIO_MODE_OUTPUT_OD=8 GPIO_MODE_{AF_PP,AF_OD,ANALOG}=16
  EXTI9_5_IRQn=0x03E0 EXTI15_10_IRQn=0xFC00 EXTI0_1_IRQn=3 EXTI2_3_IRQn=12 EXTI4_15_IRQn=0xFFF0
  SPI_{CR1_CPHA,PHASE_2EDGE}=1U SPI_{CR1_CPOL,POLARITY_HIGH}=2U SPI_CR1_{BR,BR_Msk}=0x38U SPI_CR1_BR_Pos=3
  SPI_CR1_SPE=0x40U SPI_FIRSTBIT_LSB=0x80U SPI_{CR1_DFF,DATASIZE_16BIT}=0x800U SPI_CR2_DS=0xF00U
  SPI_{SR,FLAG}_RXNE=1U SPI_{SR,FLAG}_TXE=2U SPI_{SR,FLAG}_BSY=0x80U
  DMA_{MINC_ENABLE,SxCR_MINC,CCR_MINC}=0x400U DMA_{CIRCULAR,SxCR_CIRC,CCR_CIRC}=0x100U
  DMA_MDATAALIGN_HALFWORD=1 DMA_MDATAALIGN_WORD=2 TIM_ENCODERMODE_TI12=3 TIM_CHANNEL_ALL=0x3C
  ADC_{SCAN_ENABLE,SCAN_DIRECTION_FORWARD}=1 ADC_EXTERNALTRIG{CONV,}_T{1..8}_TRGO=1
  ADC_CHANNEL_TEMPSENSOR=16 ADC_CHANNEL_VREFINT=17 I2C_MEMADD_SIZE_8BIT=1 I2C_MEMADD_SIZE_16BIT=2
  RNG=hal_others`;

const ZEROS = `
  RCC_OSCILLATORTYPE_{HSE,HSI,HSI14,HSI48,LSE,LSI,MSI} RCC_{HSE,HSI,HSI14,HSI48,LSE,LSI,MSI}_{ON,OFF,BYPASS}
  RCC_{HSI,MSI}CALIBRATION_DEFAULT RCC_PLL_{NONE,OFF} RCC_PLL1{VCIRANGE_{0..3},VCOWIDE,VCOMEDIUM}
  RCC_CLOCKTYPE_{SYSCLK,HCLK,PCLK1,D1PCLK1,D3PCLK1} RCC_PERIPHCLK_{ADC,ADC12,USB,CLK48,I2C1,USART{1..3}}
  RCC_ADCPCLK2_DIV{2,4,6,8} RCC_USBCLKSOURCE_PLL{,_DIV1_5} RCC_CLK48SOURCE_PLL RCC_LSEDRIVE_LOW
  RCC_{USART{1..3},I2C1}CLKSOURCE_{PCLK1,PCLK2,SYSCLK,HSI} FLASH_LATENCY_{0..9} SYSTICK_CLKSOURCE_HCLK
  PWR_REGULATOR_VOLTAGE_SCALE{0..3,1_BOOST} PWR_{LDO_SUPPLY,FLAG_VOSRDY,MAINREGULATOR_ON,SLEEPENTRY_WFI}
  NVIC_PRIORITYGROUP_{0..4} DWT_CTRL_CYCCNTENA_Msk CoreDebug_DEMCR_TRCENA_Msk
  {SysTick,PendSV,SVCall,DebugMonitor,MemoryManagement,BusFault,UsageFault,ADC,ADC1,ADC1_2}_IRQn
  {SPI{1..6},USART{1..6},UART{4,5},TIM{2..7},TIM6_DAC,TIM1_UP,TIM1_UP_TIM{10,16}}_IRQn
  DMA{1,2}_{Stream,Channel}{0..7}_IRQn DMA1_Channel{2_3,4_5}_IRQn
  GPIO_MODE_{INPUT,EVT_RISING,EVT_FALLING} GPIO_NOPULL GPIO_SPEED_{,FREQ_}{LOW,MEDIUM,FAST,HIGH,VERY_HIGH}
  GPIO_AF{0,1,5,6}_SPI{1..6} GPIO_AF{0..3,14}_TIM{1..17} GPIO_AF{1,7,8}_{USART,UART}{1..6} GPIO_AF{1,4}_I2C{1..3}
  GPIO_AF{10_OTG_FS,11_ETH,0_MCO}
  SPI_{MODE_MASTER,DIRECTION_{1LINE,2LINES,2LINES_TXONLY},DATASIZE_8BIT,POLARITY_LOW,PHASE_1EDGE,FIRSTBIT_MSB}
  SPI_{NSS_{SOFT,HARD_OUTPUT,POLARITY_LOW},{NSS_PULSE,TIMODE,CRCCALCULATION}_{EN,DIS}ABLE{,D},CRC_LENGTH_DATASIZE}
  SPI_{FIFO_THRESHOLD_01DATA,CRC_INITIALIZATION_ALL_ZERO_PATTERN,IO_SWAP_DISABLE}
  SPI_MASTER_{{SS,INTERDATA}_IDLENESS_00CYCLE,{RX_AUTOSUSP,KEEP_IO_STATE}_{EN,DIS}ABLE} HAL_SPI_ERROR_NONE
  DMA_{CHANNEL,REQUEST}_{0..7} DMA_REQUEST_{SPI{1..4}_{TX,RX},ADC1} DMA_{MEMORY_TO_PERIPH,PERIPH_TO_MEMORY,NORMAL}
  DMA_{{PINC,FIFOMODE}_{EN,DIS}ABLE,MINC_DISABLE,PDATAALIGN_{BYTE,HALFWORD,WORD},MDATAALIGN_BYTE}
  DMA_{PRIORITY_{LOW,MEDIUM,HIGH,VERY_HIGH},FIFO_THRESHOLD_FULL,{M,P}BURST_SINGLE} HAL_DMA_FULL_TRANSFER
  TIM_{COUNTERMODE_UP,CLOCKDIVISION_DIV{1,2,4},AUTORELOAD_PRELOAD_{EN,DIS}ABLE,CLOCKSOURCE_INTERNAL}
  TIM_{TRGO{,2}_{RESET,UPDATE},MASTERSLAVEMODE_DISABLE,OCMODE_PWM{1,2},OC{,N}POLARITY_{HIGH,LOW},OCFAST_{EN,DIS}ABLE}
  TIM_{OC{,N}IDLESTATE_RESET,{OSSR,OSSI,BREAK,BREAK2,AUTOMATICOUTPUT}_DISABLE,LOCKLEVEL_OFF,BREAK{,2}POLARITY_HIGH}
  TIM_{ENCODERMODE_TI{1,2},ICPOLARITY_{RISING,FALLING},ICSELECTION_DIRECTTI,ICPSC_DIV1,{FLAG,IT}_UPDATE}
  ADC_{CLOCK_{SYNC_PCLK,ASYNC}_DIV{1,2,4,6,8},DATAALIGN_RIGHT,SCAN_DISABLE,EOC_{SINGLE,SEQ}_CONV,SOFTWARE_START}
  ADC_{EXTERNALTRIGCONVEDGE_{NONE,RISING},OVR_DATA_{PRESERVED,OVERWRITTEN},SINGLE_ENDED,OFFSET_NONE,MODE_INDEPENDENT}
  ADC_SAMPLETIME_{1CYCLE_5,{3,15,28,56,84,112,144,480}CYCLES,{2,6,7,12,13,24,28,41,47,55,71,92,239,247,640}CYCLES_5}
  UART_{WORDLENGTH_{7..9}B,STOPBITS_{1,2},PARITY_{NONE,EVEN,ODD},MODE_{TX,RX,TX_RX},HWCONTROL_NONE}
  UART_{OVERSAMPLING_{8,16},ONE_BIT_SAMPLE_DISABLE,ADVFEATURE_NO_INIT,PRESCALER_DIV1,{TX,RX}FIFO_THRESHOLD_1_8}
  I2C_{DUTYCYCLE_2,ADDRESSINGMODE_7BIT,{DUALADDRESS,GENERALCALL,NOSTRETCH}_DISABLE,OA2_NOMASK,ANALOGFILTER_ENABLE}`;

const CALLS_WITHOUT_ARGUMENTS = `
  __{HAL_RCC_,}{GPIO{A..K},SPI{1..6},DMA{1,2},DMAMUX1,TIM{1..17},ADC{,1..3,12},USART{1..6},UART{4,5}}_CLK_{EN,DIS}ABLE
  __{HAL_RCC_,}{I2C{1..3},PWR,SYSCFG,AFIO,RNG}_CLK_{EN,DIS}ABLE __HAL_AFIO_REMAP_{SWJ_{NOJTAG,DISABLE},SPI1_ENABLE}
  HAL_{IncTick,SuspendTick,ResumeTick,PWR_EnableBkUpAccess,RCC_EnableCSS,RCCEx_EnableMSIPLLMode} __{DSB,ISB,DMB}
  HAL_PWREx_{EnableOverDrive,DisableUCPDDeadBattery,EnableVddIO2} SCB_{Enable{I,D}Cache,CleanDCache,CleanInvalidateDCache}`;

const CALLS = `
  __HAL_{PWR_VOLTAGESCALING_CONFIG,RCC_LSEDRIVE_CONFIG,{SPI,DMA,TIM}_{EN,DIS}ABLE,TIM_CLEAR_{FLAG,IT}} assert_param
  HAL_{PWREx_{ControlVoltageScaling,ConfigSupply},RCCEx_PeriphCLKConfig,SYSTICK_{Config,CLKSourceConfig}}
  HAL_NVIC_SetPriority{,Grouping} HAL_{GPIO,DMA,ADC,UART,I2C}_DeInit
  HAL_TIM_{ConfigClockSource,PWM_{ConfigChannel,Start,Stop},Encoder_{Start,Stop}} HAL_{I2C,RNG}_Init
  HAL_TIMEx_{MasterConfigSynchronization,ConfigBreakDeadTime,PWMN_Start} HAL_I2CEx_Config{Analog,Digital}Filter
  HAL_ADCEx_{Calibration_Start,MultiModeConfigChannel} HAL_UARTEx_{Set{Tx,Rx}FifoThreshold,DisableFifoMode}
  SCB_{Clean,Invalidate}DCache_by_Addr`;

export const STM32_NAMES: string = [
  "/* The HAL's constants, and its calls that have no effect here. Add any that yours needs. */\n\n",
  ...expand(VALUES).map((pair) => `#define ${pair.replace("=", " ")}\n`),
  defines("GPIO{A..K}", (_, name) => `(&hal_ports[${name.charCodeAt(4) - 65}])`),
  defines("SPI{1..6}", (number) => `(&hal_spis[${number}])`),
  defines("TIM{1..17}", (number) => `(&hal_timers[${number}])`),
  defines("ADC{1..3}", (number) => `(&hal_adcs[${number}])`),
  defines("{USART,UART}{1..8}", (number) => `(&hal_uarts[${number}])`),
  defines("I2C{1..4}", (number) => `(&hal_others[${number}])`),
  defines("DMA1_{Stream,Channel}{0..8}", (number) => `(&hal_streams[${number}])`),
  defines("DMA2_{Stream,Channel}{0..8}", (number) => `(&hal_streams[${9 + number}])`),
  defines("GPIO_PIN_{0..15}", (number) => `((uint16_t)${1 << number})`),
  defines("EXTI{0..15}_IRQn", (number) => 1 << number),
  defines(
    "SPI_BAUDRATEPRESCALER_{2,4,8,16,32,64,128,256}",
    (number) => `${Math.log2(number / 2) << 3}U`,
  ),
  defines("TIM_CHANNEL_{1..4}", (number) => 4 * (number - 1)),
  defines("ADC_RESOLUTION_{6,8,10,12,14,16}B", (bits) => `(${12 - bits})`),
  defines(
    `RCC_{SYSCLK,HCLK,APB{1..4},HSI}_DIV{1,2,4,8,16} RCC_{PLL{M,P,Q,R},PLL,HSE_PREDIV,PREDIV}_DIV{1..8}
    RCC_PLL_MUL{2..16} RCC_MSIRANGE_{0..11} ADC_CHANNEL_{0..19} ADC_REGULAR_RANK_{1..16}`,
    (number) => number,
  ),
  defines(ZEROS, () => 0),
  ...expand(CALLS_WITHOUT_ARGUMENTS).map((name) => `#define ${name}() hal_ignore(0)\n`),
  ...expand(CALLS).map((name) => `#define ${name}(...) hal_ignore(0, __VA_ARGS__)\n`),
  ...expand("HAL_{GPIO_EXTI,DMA,SPI,TIM,ADC,UART}_IRQHandler")
    .map((name) => `#define ${name}(source) ((void)(source), hal_handle_interrupt())\n`),
  "#define __HAL_PWR_GET_FLAG(flag) 1\n",
].join("");

/** Older CubeMX code leaves the fields that it does not set undefined, so no others may be read. */
const PLLS = [
  [/f0/, "(wanted)->PLL.PREDIV", "pll.PLLMUL"],
  [
    /f[13]/,
    "(wanted)->PLL.PLLSource == RCC_PLLSOURCE_HSE ? (wanted)->HSEPredivValue : 1",
    "pll.PLLMUL",
  ],
  [/l[01]/, "1", "pll.PLLMUL / pll.PLLDIV"],
  [/[fh]/, "(wanted)->PLL.PLLM", "pll.PLLN / pll.PLLP"],
  [/./, "(wanted)->PLL.PLLM", "pll.PLLN / pll.PLLR"],
] as const;

/** What sets a family's clocks apart. Older CubeMX projects get their pins' names through the HAL. */
function familyHeader(family: string): string {
  const [, divider, factor] = PLLS.find(([families]) => families.test(family))!;
  const hsi = family === "h7" ? 64 : /f[013]/.test(family) ? 8 : 16;
  return [
    "#pragma once",
    `#define HAL_HSI_HZ ${hsi}000000U`,
    `#define HAL_PLL_INPUT_DIVIDER(wanted) (${divider})`,
    `#define HAL_PLL_FACTOR(pll) (1.0 * ${factor})`,
    '#include "stm32_hal.h"',
    ...["mxconstants.h", "main.h"].map((name) =>
      `#if __has_include("${name}")\n#include "${name}"\n#endif`
    ),
    "",
  ].join("\n");
}

export const FAMILY_HEADERS: Readonly<Record<string, string>> = Object.fromEntries(
  expand("f{0..4,7} g{0,4} h7 l{0,1,4} u5 wb").flatMap((family) => [
    [`stm32${family}xx_hal.h`, familyHeader(family)],
    [`stm32${family}xx.h`, `#include "stm32${family}xx_hal.h"\n`],
  ]),
);
