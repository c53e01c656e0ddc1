/* GPIO and EXTI. A case names the pins PA0 to PK15. */

enum { PORTS = sizeof hal_ports / sizeof *hal_ports, PINS = 16 };

GPIO_TypeDef hal_ports[PORTS];

static struct {
  spiglass_pin *pins[PINS];
  /* Masks: the levels that were last acted on, and what HAL_GPIO_Init made of each pin. */
  uint16_t levels, outputs, inputs;
} ports[PORTS];

/* A driver that is tried by itself has no GPIO set-up, and then any pin that it writes is an output. */
static int has_set_up_pins;
/* The firmware may have written a register since the stand-in last looked. */
static int may_have_written;

static struct exti_line {
  spiglass_interrupt interrupt;
  spiglass_pin *pin;
} exti_lines[PINS];
static uint16_t disabled_lines, pending_lines;

static spiglass_pin *pin_at(int port, int number) {
  char name[16];
  if (!ports[port].pins[number]) {
    snprintf(name, sizeof name, "P%c%d", 'A' + port, number);
    spiglass_pin_pull(ports[port].pins[number] = spiglass_pin_named(name), 1);
  }
  return ports[port].pins[number];
}

static void write_pins(int port, uint32_t mask, uint32_t levels) {
  hal_ports[port].output[0] = ports[port].levels = (uint16_t)((ports[port].levels & ~mask) | (levels & mask));
  for (mask &= has_set_up_pins ? ports[port].outputs : 0xFFFF; mask; mask &= mask - 1) {
    int number = __builtin_ctz(mask);
    spiglass_pin_write(pin_at(port, number), levels >> number & 1);
  }
}

static void act_on_port_registers(void) {
  for (int port = 0; port < PORTS; port++) {
    GPIO_TypeDef *registers = &hal_ports[port];
    uint32_t set = registers->set_reset[0] & 0xFFFF, reset = registers->set_reset[0] >> 16 | registers->reset[0];
    uint32_t levels = registers->output[0] & 0xFFFF, moved = set | reset | (levels ^ ports[port].levels);
    registers->set_reset[0] = registers->reset[0] = 0;
    if (moved) write_pins(port, moved, (levels & ~reset) | set);
  }
}

int hal_catch_up(void) {
  if (may_have_written) act_on_port_registers();
  return 0;
}

int hal_use_port(void) {
  act_on_port_registers();
  may_have_written = 1;
  return 0;
}

void HAL_GPIO_WritePin(GPIO_TypeDef *port, uint16_t pins, int level) {
  hal_catch_up();
  write_pins((int)(port - hal_ports), pins, level ? 0xFFFF : 0);
}

void HAL_GPIO_TogglePin(GPIO_TypeDef *port, uint16_t pins) {
  hal_catch_up();
  write_pins((int)(port - hal_ports), pins, ~port->output[0]);
}

static uint32_t read_pins(int port, uint32_t mask) {
  uint32_t levels = 0;
  hal_catch_up();
  for (; mask; mask &= mask - 1) {
    int number = __builtin_ctz(mask);
    levels |= (uint32_t)spiglass_pin_read(pin_at(port, number)) << number;
  }
  return levels;
}

GPIO_PinState HAL_GPIO_ReadPin(GPIO_TypeDef *port, uint16_t pins) {
  return read_pins((int)(port - hal_ports), pins) ? GPIO_PIN_SET : GPIO_PIN_RESET;
}

int hal_read_ports(void) {
  for (int port = 0; port < PORTS; port++) {
    uint32_t inputs = read_pins(port, ports[port].inputs);
    hal_ports[port].input[0] = inputs | (ports[port].levels & ~ports[port].inputs);
  }
  return 0;
}

CALLBACK(HAL_GPIO_EXTI_Rising_Callback, uint16_t)
CALLBACK(HAL_GPIO_EXTI_Falling_Callback, uint16_t)

/* Newer families have a callback for each edge. */
__weak void HAL_GPIO_EXTI_Callback(uint16_t pin) {
  if (spiglass_pin_read(exti_lines[__builtin_ctz(pin)].pin)) HAL_GPIO_EXTI_Rising_Callback(pin);
  else HAL_GPIO_EXTI_Falling_Callback(pin);
}

static uint16_t pin_of_line(void *line) { return (uint16_t)(1 << ((struct exti_line *)line - exti_lines)); }

static void report_edge(void *line) { HAL_GPIO_EXTI_Callback(pin_of_line(line)); }

static void on_edge(void *line) {
  if (disabled_lines & pin_of_line(line)) pending_lines |= pin_of_line(line);
  else take_interrupt(line, report_edge, line);
}

void HAL_GPIO_Init(GPIO_TypeDef *registers, const GPIO_InitTypeDef *wanted) {
  int port = (int)(registers - hal_ports), edges = wanted->Mode & GPIO_MODE_IT_RISING_FALLING;
  int is_output = wanted->Mode == GPIO_MODE_OUTPUT_PP || wanted->Mode == GPIO_MODE_OUTPUT_OD;
  hal_catch_up();
  has_set_up_pins = 1;
  MODIFY_REG(ports[port].outputs, wanted->Pin, is_output ? wanted->Pin : 0);
  MODIFY_REG(ports[port].inputs, wanted->Pin, edges || wanted->Mode == GPIO_MODE_INPUT ? wanted->Pin : 0);
  write_pins(port, wanted->Pin, ports[port].levels);
  for (int number = 0; number < PINS && !is_output; number++) {
    struct exti_line *line = &exti_lines[number];
    if (!(wanted->Pin >> number & 1)) continue;
    /* A board pulls up what the chip does not. */
    spiglass_pin_pull(pin_at(port, number), wanted->Pull != GPIO_PULLDOWN);
    if (line->pin && (edges || line->pin == pin_at(port, number))) spiglass_pin_watch(line->pin, 0, NULL);
    if (!edges) continue;
    line->interrupt.handler = on_edge;
    line->interrupt.context = line;
    spiglass_pin_watch(line->pin = pin_at(port, number), edges, &line->interrupt);
  }
}

void HAL_NVIC_DisableIRQ(IRQn_Type lines) { disabled_lines |= (uint16_t)lines; }
void HAL_NVIC_ClearPendingIRQ(IRQn_Type lines) { pending_lines &= (uint16_t)~lines; }

void HAL_NVIC_EnableIRQ(IRQn_Type lines) {
  disabled_lines &= (uint16_t)~lines;
  for (int number = 0; number < PINS; number++) {
    if ((pending_lines & lines) >> number & 1) spiglass_schedule(&exti_lines[number].interrupt, 0, 0);
  }
  HAL_NVIC_ClearPendingIRQ(lines);
}
