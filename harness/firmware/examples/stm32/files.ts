// The files of the STM32 example. Text imports put them inside the package's bundle.

import core from "./host/hal.c" with { type: "text" };
import adc from "./host/hal/adc.c" with { type: "text" };
import gpio from "./host/hal/gpio.c" with { type: "text" };
import serial from "./host/hal/serial.c" with { type: "text" };
import spi from "./host/hal/spi.c" with { type: "text" };
import timers from "./host/hal/timers.c" with { type: "text" };
import header from "./host/stm32_hal.h" with { type: "text" };
import main from "./main.c" with { type: "text" };
import pins from "./main.h" with { type: "text" };
import { FAMILY_HEADERS, STM32_NAMES } from "./names.ts";
import { STM32_VECTORS } from "./vectors.ts";

export const STM32_FILES: Readonly<Record<string, string>> = {
  "main.c": main,
  "main.h": pins,
  "host/hal.c": core,
  "host/hal/adc.c": adc,
  "host/hal/gpio.c": gpio,
  "host/hal/serial.c": serial,
  "host/hal/spi.c": spi,
  "host/hal/timers.c": timers,
  "host/hal/vectors.h": STM32_VECTORS,
  "host/stm32_hal.h": header,
  "host/stm32_names.h": STM32_NAMES,
  ...Object.fromEntries(
    Object.entries(FAMILY_HEADERS).map(([name, text]) => [`host/${name}`, text]),
  ),
};
