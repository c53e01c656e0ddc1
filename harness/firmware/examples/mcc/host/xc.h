/* Stands in for XC8's own header. The build includes it in every file, for the sake of rand. */

#ifndef XC_H
#define XC_H

#define SPIGLASS_XC8_RAND 99
#include "spiglass.h"

/* XC8's main gives no exit status, so mcc.c calls it from one that does. */
#define main pic_main

#define __delay_ms(ms) (pic_catch_up(), spiglass_wait_ms(ms))
#define __delay_us(us) (pic_catch_up(), spiglass_wait_us(us))
#define NOP() __delay_us(0.125)
#define CLRWDT() NOP()

/* A pin's bit, such as LATA0, is a cell of an array whose index is a call. The call acts on what was
 * written to the last cell, and puts the pin's level in the next. Pins count from RA0, 8 to a port. */
extern volatile uint8_t pic_cells[], pic_unused[];
int pic_latch(int pin), pic_input(int pin);
void pic_catch_up(void);
__attribute__((unused)) static const struct { volatile uint8_t *pic_cells, *pic_unused; } pic_bits = {pic_cells, pic_unused};
#include "pic_pins.h"

#endif
