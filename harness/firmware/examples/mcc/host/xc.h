/* Stands in for XC8's own header. The build includes it in every file, for the sake of rand. */

#ifndef XC_H
#define XC_H

#define SPIGLASS_XC8_RAND 99
#include "spiglass.h"

#define __delay_ms(ms) spiglass_wait_ms(ms)
#define __delay_us(us) spiglass_wait_us(us)
#define NOP() spiglass_wait_ns(125)
#define CLRWDT() NOP()

#endif
