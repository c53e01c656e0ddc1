/* UARTs, which a case names USART1 to USART8, and I2C, where the case's devices answer. */

USART_TypeDef hal_uarts[9], hal_others[5];

static struct uart {
  UART_HandleTypeDef *handle;
  char name[8];
  uint8_t *received;
  uint16_t wanted;
  spiglass_interrupt sent, arrived;
} uarts[9];

CALLBACK(HAL_UART_TxCpltCallback, UART_HandleTypeDef *)
CALLBACK(HAL_UART_RxCpltCallback, UART_HandleTypeDef *)

static struct uart *uart_of(UART_HandleTypeDef *handle) {
  int number = handle->Instance ? (int)(handle->Instance - hal_uarts) : 1;
  uarts[number].handle = handle;
  snprintf(uarts[number].name, sizeof uarts[number].name, "USART%c", '0' + number);
  return &uarts[number];
}

static uint64_t uart_byte_ns(const UART_HandleTypeDef *handle) {
  return 10 * NS_PER_S / (handle->Init.BaudRate ? handle->Init.BaudRate : 115200);
}

static void report_sent(void *uart) { HAL_UART_TxCpltCallback(((struct uart *)uart)->handle); }
static void on_uart_sent(void *uart) { take_interrupt(((struct uart *)uart)->handle->Instance, report_sent, uart); }

static void report_arrival(void *context) {
  struct uart *uart = (struct uart *)context;
  if (--uart->wanted == 0) HAL_UART_RxCpltCallback(uart->handle);
}

/* A byte at a time, at the port's own pace. */
static void on_uart_arrival(void *context) {
  struct uart *uart = (struct uart *)context;
  int byte = uart->wanted > 0 ? spiglass_serial_read(uart->name) : -1;
  if (byte < 0) return;
  *uart->received++ = (uint8_t)byte;
  spiglass_schedule(&uart->arrived, uart_byte_ns(uart->handle), 0);
  take_interrupt(uart->handle->Instance, report_arrival, uart);
}

HAL_StatusTypeDef HAL_UART_Init(UART_HandleTypeDef *handle) {
  spiglass_serial_open(uart_of(handle)->name, NULL);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_UART_Transmit(UART_HandleTypeDef *handle, const void *bytes, uint16_t count, uint32_t timeout_ms) {
  (void)timeout_ms;
  hal_catch_up();
  spiglass_serial_write(bytes, count);
  spiglass_wait_ns(count * uart_byte_ns(handle));
  return HAL_OK;
}

HAL_StatusTypeDef HAL_UART_Transmit_IT(UART_HandleTypeDef *handle, const void *bytes, uint16_t count) {
  struct uart *uart = uart_of(handle);
  now_ns();
  if (uart->sent.is_scheduled) return HAL_BUSY;
  uart->sent.handler = on_uart_sent;
  uart->sent.context = uart;
  spiglass_serial_write(bytes, count);
  spiglass_schedule(&uart->sent, count * uart_byte_ns(handle), 0);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_UART_Receive(UART_HandleTypeDef *handle, void *bytes, uint16_t count, uint32_t timeout_ms) {
  const char *name = uart_of(handle)->name;
  for (uint32_t start_ms = HAL_GetTick(), at = 0; at < count;) {
    int byte = spiglass_serial_read(name);
    if (byte >= 0) ((uint8_t *)bytes)[at++] = (uint8_t)byte;
    else if (timeout_ms == 0 || HAL_GetTick() - start_ms > timeout_ms) return HAL_TIMEOUT;
  }
  return HAL_OK;
}

HAL_StatusTypeDef HAL_UART_Receive_IT(UART_HandleTypeDef *handle, void *bytes, uint16_t count) {
  struct uart *uart = uart_of(handle);
  now_ns();
  if (uart->wanted > 0) return HAL_BUSY;
  uart->received = (uint8_t *)bytes;
  uart->wanted = count;
  uart->arrived.handler = on_uart_arrival;
  uart->arrived.context = uart;
  spiglass_serial_open(uart->name, &uart->arrived);
  spiglass_schedule(&uart->arrived, uart_byte_ns(handle), 0);
  return HAL_OK;
}

/* The HAL takes an address with the read bit's place beside it. */
HAL_StatusTypeDef HAL_I2C_Master_Transmit(I2C_HandleTypeDef *i2c, uint16_t address, const void *bytes,
                                          uint16_t count, uint32_t timeout_ms) {
  (void)i2c, (void)timeout_ms;
  return spiglass_i2c_write(address >> 1, bytes, count) ? HAL_OK : HAL_ERROR;
}

HAL_StatusTypeDef HAL_I2C_Master_Receive(I2C_HandleTypeDef *i2c, uint16_t address, void *bytes,
                                         uint16_t count, uint32_t timeout_ms) {
  (void)i2c, (void)timeout_ms;
  return spiglass_i2c_read(address >> 1, bytes, count) ? HAL_OK : HAL_ERROR;
}

/* A device with fixed replies keeps nothing, so only the place matters. */
HAL_StatusTypeDef HAL_I2C_Mem_Write(I2C_HandleTypeDef *i2c, uint16_t address, uint16_t place, uint16_t place_size,
                                    const void *bytes, uint16_t count, uint32_t timeout_ms) {
  uint8_t request[] = {(uint8_t)(place >> 8), (uint8_t)place};
  int is_short = place_size == I2C_MEMADD_SIZE_8BIT;
  (void)bytes, (void)count;
  return HAL_I2C_Master_Transmit(i2c, address, request + is_short, (uint16_t)(2 - is_short), timeout_ms);
}

HAL_StatusTypeDef HAL_I2C_Mem_Read(I2C_HandleTypeDef *i2c, uint16_t address, uint16_t place, uint16_t place_size,
                                   void *bytes, uint16_t count, uint32_t timeout_ms) {
  if (HAL_I2C_Mem_Write(i2c, address, place, place_size, NULL, 0, timeout_ms) != HAL_OK) return HAL_ERROR;
  return HAL_I2C_Master_Receive(i2c, address, bytes, count, timeout_ms);
}
