import assert from "assert";
import { gccTest, logOfCase, projectOn, serialLines } from "../testing/firmware.ts";
import { TestProject } from "../testing/project.ts";

gccTest("a missing wait for DMA, or swap of buffers, fails and names the code", async () => {
  using project = new TestProject();
  assert.equal((await project.run("init --example stm32")).code, 0);
  const original = project.read("examples/stm32/main.c");
  const without = async (line) => {
    assert.ok(original.includes(line));
    project.write("examples/stm32/main.c", original.replace(line, ""));
    const { code, text } = await project.run("verify");
    assert.equal(code, 1, text);
    return text;
  };
  assert.match(await without("while (is_sending) {}"), /differs/);
  const line = original.split("\n").findIndex((one) => one.includes("command(0x2C")) + 1;
  assert.match(
    await without("free_row = !free_row;"),
    RegExp(`differs: 361 pixels.*from fill \\(main.c:${line}\\)\\s+from main`, "s"),
  );
});

const FIRMWARE = `#include <stdio.h>
#include <string.h>
#include "stm32f4xx_hal.h"
SPI_HandleTypeDef spi = {SPI2};
UART_HandleTypeDef uart = {USART2};
TIM_HandleTypeDef timer = {TIM3}, knob = {TIM4};
ADC_HandleTypeDef adc = {ADC1};
volatile int updates, is_sent, edges, has_text;
void HAL_TIM_PeriodElapsedCallback(TIM_HandleTypeDef *timer) { updates++; }
void HAL_SPI_TxCpltCallback(SPI_HandleTypeDef *spi) { is_sent = 1; }
void HAL_GPIO_EXTI_Callback(uint16_t pin) { edges += pin; }
void HAL_UART_RxCpltCallback(UART_HandleTypeDef *uart) { has_text = 1; }
void report(const char *what, long value) { spiglass_printf("%s %ld\\n", what, value); }
void TIM3_IRQHandler(void) { HAL_TIM_IRQHandler(&timer); if (updates == 1) report("update", HAL_GetTick()); }
void SPI2_IRQHandler(void) { report("before its callback", is_sent); HAL_SPI_IRQHandler(&spi); }
void EXTI15_10_IRQHandler(void) { HAL_GPIO_EXTI_IRQHandler(GPIO_PIN_13); report("after its callback", edges); }
void EXTI9_5_IRQHandler(void) { report("another line", 0); }

int main(void) {
  RCC_OscInitTypeDef oscillators;
  uint16_t words[] = {0x1234, 0x5678}, readings[2];
  char text[3] = "";
  memset(&oscillators, 0x5A, sizeof oscillators);
  oscillators.PLL.PLLState = RCC_PLL_ON;
  oscillators.PLL.PLLSource = RCC_PLLSOURCE_HSE;
  oscillators.PLL.PLLM = 25; oscillators.PLL.PLLN = 256; oscillators.PLL.PLLP = RCC_PLLP_DIV4;
  HAL_Init();
  HAL_RCC_OscConfig(&oscillators);
  HAL_RCC_ClockConfig(&(RCC_ClkInitTypeDef){RCC_CLOCKTYPE_PCLK2, RCC_SYSCLKSOURCE_PLLCLK, 1, 1, 2, 1}, 0);
  report("clock", SystemCoreClock);
  HAL_Delay(10);
  report("delay", HAL_GetTick());

  timer.Init.Prescaler = 63999; timer.Init.Period = 99;
  HAL_TIM_Base_Init(&timer); HAL_TIM_Base_Start_IT(&timer);
  while (updates < 3) {}
  report("timer", HAL_GetTick());
  HAL_Delay(41);
  report("count", (TIM3->CNT + 5) / 10);
  for (; updates < 4;) {}
  report("timer", HAL_GetTick());
  HAL_TIM_Base_Stop_IT(&timer);

  HAL_GPIO_Init(GPIOB, &(GPIO_InitTypeDef){GPIO_PIN_1, GPIO_MODE_OUTPUT_PP});
  HAL_GPIO_Init(GPIOC, &(GPIO_InitTypeDef){GPIO_PIN_13, GPIO_MODE_IT_FALLING});
  spi.Init.BaudRatePrescaler = SPI_BAUDRATEPRESCALER_32;
  HAL_SPI_Init(&spi);
  HAL_SPI_Transmit(&spi, (uint8_t[]){0x2C}, 1, 10);
  GPIOB->BSRR = GPIO_PIN_1;
  spi.Init.DataSize = SPI_DATASIZE_16BIT;
  HAL_SPI_Init(&spi);
  HAL_SPI_Transmit_IT(&spi, (uint8_t *)words, 2);
  words[1] = 0xABCD;
  report("busy", HAL_SPI_Transmit_DMA(&spi, (uint8_t *)words, 2) == HAL_BUSY);
  while (!is_sent) {}

  adc.Init.ScanConvMode = adc.Init.ContinuousConvMode = ENABLE; adc.Init.NbrOfConversion = 2;
  HAL_ADC_ConfigChannel(&adc, &(ADC_ChannelConfTypeDef){ADC_CHANNEL_9, 1});
  HAL_ADC_ConfigChannel(&adc, &(ADC_ChannelConfTypeDef){ADC_CHANNEL_12, 2});
  HAL_ADC_Start_DMA(&adc, (uint32_t *)readings, 2);
  knob.Init.Period = 0xFFFF;
  HAL_TIM_Encoder_Init(&knob, &(TIM_Encoder_InitTypeDef){TIM_ENCODERMODE_TI12});
  HAL_UART_Receive_IT(&uart, text, 2);
  while (!edges) {}
  report("edge", edges); report("at", HAL_GetTick());
  while (!has_text) {}
  report(text, __HAL_TIM_GET_COUNTER(&knob));
  report("first", readings[0]); report("second", readings[1]);
  return 0;
}`;

gccTest("clocks, timers, transfers and controls act as on the chip", async () => {
  using project = projectOn("stm32", { "fw.c": FIRMWARE });
  const log = await logOfCase(project, "gcc fw.c host/hal.c", {
    source: { wiring: "dc=pb1" },
    controls: {
      user: { button: "PC13" },
      first: { analog: "IN9", max: 4095 },
      second: { analog: "PC2" },
      knob: { encoder: true },
      port: { serial: "USART2" },
    },
    inputs: [
      { at: "1s", set: { first: 4001, second: 256 }, turn: { knob: -2 } },
      { at: "3s", press: "user" },
      { at: "4s", send: "ok" },
    ],
  });
  // 25 MHz / 25 * 256 / 4. The timer's bus has half of it, and the timer twice that: 1 kHz / 100.
  assert.deepEqual(serialLines(log), [
    "clock 64000000",
    "delay 11",
    "update 111",
    "timer 311",
    "count 4",
    "timer 411",
    "busy 1",
    "before its callback 0",
    "after its callback 8192",
    "edge 8192",
    "at 3000",
    "ok 65528",
    "first 4001",
    "second 1024",
  ]);
  assert.ok(log.includes("clock 1MHz"));
  await project.run("convert fw.spi -o fw.bin");
  assert.equal(project.readBytes("fw.bin").toHex(), "2c1234abcd");
});
