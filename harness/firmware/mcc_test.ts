import assert from "assert";
import { gccTest, logOfCase, projectOn, serialLines } from "../testing/firmware.ts";

gccTest("firmware keeps its own MCC headers, whose pins are bits of registers", async () => {
  using project = projectOn("mcc", {
    "mcc_generated_files/mcc.h": `#include <conio.h>
      #define DC_SetLow() do { LATCbits.LATC2 = 0; } while (0)
      #define DC_Toggle() do { LATCbits.LATC2 = ~LATCbits.LATC2; } while (0)
      #define FIRE_GetValue() PORTBbits.RB4
      void SPI2_WriteBlock(void *block, size_t count);
      uint16_t ADCC_GetSingleConversion(int channel);`,
    "fw.c": `#include "mcc_generated_files/mcc.h"
      int main(void) {
        TRISCbits.TRISC2 = 0;
        DC_SetLow(); SPI2_WriteBlock("\\x3A", 1); DC_Toggle(); SPI2_WriteBlock("\\x55", 1);
        while (FIRE_GetValue()) __delay_ms(1);
        spiglass_printf("%d %d %d", ADCC_GetSingleConversion(9), ADCC_GetSingleConversion(1), RB5);
      }`,
  });
  const log = await logOfCase(project, "gcc -include xc.h fw.c host/mcc.c", {
    source: { wiring: "dc=RC2" },
    controls: { fire: { button: "RB4" }, level: { analog: "RB1" } },
    inputs: [{ tick: 3, press: "fire", set: { level: 1000, y: 9 } }],
  });
  assert.ok(log.some((line) => line.startsWith("cmd 3A 55")), log.join("\n"));
  assert.deepEqual(serialLines(log), ["1000 9 1"]);
});

gccTest("a void main that returns has not crashed, whatever it left in a register", async () => {
  using project = projectOn("mcc", {
    "fw.c": `#include "mcc_generated_files/mcc.h"
      int seven(void) { return 7; }
      void main(void) { LATCbits.LATC2 = 0; SPI1_ExchangeByte(0x29); seven(); }`,
  });
  const log = await logOfCase(project, "gcc -include xc.h fw.c host/mcc.c", {
    source: { wiring: "dc=RC2" },
  });
  assert.ok(log.some((line) => line.startsWith("cmd 29")), log.join("\n"));
});
