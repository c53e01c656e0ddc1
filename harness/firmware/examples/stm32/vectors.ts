// hal/vectors.h: the interrupt handlers that firmware may define, and what raises each.

import { expand } from "../../name_patterns.ts";

/** As the start-up files of the common families name them, less `_IRQHandler`. */
const VECTORS = expand(`
  TIM{{2..7},{14..17},6_DAC,1_UP,8_UP,1_BRK_UP_TRG_COM,1_UP_TIM{10,16},1_BRK_TIM{9,15},1_TRG_COM_TIM{11,17}}
  TIM8_{BRK_TIM12,UP_TIM13,TRG_COM_TIM14} EXTI{{0..15},9_5,15_10,0_1,2_3,4_15}
  DMA{1,2}_{Stream{0..7},Channel{1..8}} DMA1_Channel{2_3,4_5} SPI{1..6} USART{{1..3},6} UART{4,5} ADC{,{1..3},1_2}`);

/** As C expressions. A name such as `EXTI9_5` has a range. */
function sourcesOf(vector: string): string[] {
  if (vector.startsWith("TIM")) return vector.match(/TIM\d+(?!\d|_BRK_TIM|_TRG)/g)!;
  const [, stem, one, other = one] = /^(.*?)(\d+)(?:_(\d+))?$/.exec(
    vector.replace(/^ADC$/, "ADC1_3"),
  )!;
  const range = `{${Math.min(+one, +other)}..${Math.max(+one, +other)}}`;
  return expand(stem === "EXTI" ? `&exti_lines[${range}]` : stem + range);
}

export const STM32_VECTORS: string = [
  "/* The handlers that the firmware may define, and what raises each. Add any that yours needs. */\n",
  ...VECTORS.map((vector) => `__weak void ${vector}_IRQHandler(void) {}`),
  "\nstatic const struct vector vectors[] = {",
  ...VECTORS.flatMap((vector) =>
    sourcesOf(vector).map((source) => `  {${source}, ${vector}_IRQHandler},`)
  ),
  "  {NULL, NULL}};\n",
].join("\n");
