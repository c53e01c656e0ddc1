/* SPI. A transfer by interrupt or DMA reads each byte from memory only as its turn comes. */

/* Estimates of what a call of the HAL costs before its first byte, and after it starts a transfer. */
enum { CYCLES_TO_START = 100, CYCLES_TO_RETURN = 40 };

SPI_TypeDef hal_spis[7];
DMA_Stream_TypeDef hal_streams[18];

static struct transfer {
  spiglass_spi port;
  SPI_HandleTypeDef *handle;
  const uint8_t *sent;
  uint8_t *received;
  /* In bytes. A word of two is sent high byte first, and has it last in memory. */
  uint32_t at, length, word_bytes;
  /* It is NULL for a transfer by interrupt. */
  DMA_HandleTypeDef *dma;
  spiglass_interrupt half_way, end;
  /* For firmware that links no DMA to its handle. */
  DMA_HandleTypeDef own_dma;
} transfers[7];

CALLBACK(HAL_SPI_MspInit, SPI_HandleTypeDef *)
CALLBACK(HAL_SPI_TxHalfCpltCallback, SPI_HandleTypeDef *)
CALLBACK(HAL_SPI_TxCpltCallback, SPI_HandleTypeDef *)
CALLBACK(HAL_SPI_RxCpltCallback, SPI_HandleTypeDef *)
CALLBACK(HAL_SPI_TxRxCpltCallback, SPI_HandleTypeDef *)

HAL_StatusTypeDef HAL_DMA_Init(DMA_HandleTypeDef *dma) {
  if (dma->Instance) dma->Instance->CR = dma->Init.MemInc | dma->Init.Mode;
  dma->State = HAL_DMA_STATE_READY;
  return HAL_OK;
}

HAL_DMA_StateTypeDef HAL_DMA_GetState(DMA_HandleTypeDef *dma) {
  now_ns();
  return dma->State;
}

HAL_StatusTypeDef HAL_DMA_PollForTransfer(DMA_HandleTypeDef *dma, uint32_t level, uint32_t timeout_ms) {
  (void)level;
  for (uint32_t start_ms = HAL_GetTick(); dma->State == HAL_DMA_STATE_BUSY;) {
    if (HAL_GetTick() - start_ms > timeout_ms) return HAL_ERROR;
  }
  return HAL_OK;
}

static uint32_t dma_settings(const struct transfer *transfer) {
  return transfer->dma && transfer->dma->Instance ? transfer->dma->Instance->CR : DMA_MINC_ENABLE;
}

static uint32_t place_in_memory(const struct transfer *transfer) {
  uint32_t at = dma_settings(transfer) & DMA_MINC_ENABLE ? transfer->at : transfer->at % transfer->word_bytes;
  return transfer->port.is_lsb_first ? at : at ^ (transfer->word_bytes - 1);
}

/* Like ST's, a transfer that only receives sends what its buffer had. */
static uint8_t next_byte(const struct transfer *transfer) {
  return (transfer->sent ? transfer->sent : transfer->received)[place_in_memory(transfer)];
}

static void take_reply(struct transfer *transfer, uint8_t reply) {
  if (transfer->received) transfer->received[place_in_memory(transfer)] = reply;
  transfer->at++;
}

static void end_transfer(struct transfer *transfer) {
  transfer->handle->State = HAL_SPI_STATE_READY;
  transfer->handle->Instance->SR = SPI_SR_TXE;
  if (transfer->dma) transfer->dma->State = HAL_DMA_STATE_READY;
}

static void report_half_way(void *transfer) { HAL_SPI_TxHalfCpltCallback(((struct transfer *)transfer)->handle); }

static void report_end(void *context) {
  struct transfer *transfer = (struct transfer *)context;
  if (!(dma_settings(transfer) & DMA_CIRCULAR)) end_transfer(transfer);
  if (!transfer->received) HAL_SPI_TxCpltCallback(transfer->handle);
  else if (!transfer->sent) HAL_SPI_RxCpltCallback(transfer->handle);
  else HAL_SPI_TxRxCpltCallback(transfer->handle);
}

static const void *source_of(void *context) {
  struct transfer *transfer = (struct transfer *)context;
  return transfer->dma ? (void *)transfer->dma->Instance : (void *)transfer->handle->Instance;
}

static void on_half_way(void *transfer) { take_interrupt(source_of(transfer), report_half_way, transfer); }
static void on_end(void *transfer) { take_interrupt(source_of(transfer), report_end, transfer); }

static void on_byte_sent(spiglass_spi *port, uint8_t reply) {
  struct transfer *transfer = (struct transfer *)port;
  if (transfer->handle->State < HAL_SPI_STATE_BUSY) return;
  take_reply(transfer, reply);
  if (transfer->at == transfer->length / 2 && transfer->dma && !transfer->received) {
    spiglass_schedule(&transfer->half_way, 0, 0);
  }
  if (transfer->at == transfer->length) {
    spiglass_schedule(&transfer->end, 0, 0);
    if (dma_settings(transfer) & DMA_CIRCULAR) transfer->at = 0;
  }
  if (transfer->at < transfer->length) spiglass_spi_start(port, next_byte(transfer));
  else transfer->handle->Instance->SR = SPI_SR_TXE;
}

HAL_StatusTypeDef HAL_SPI_Init(SPI_HandleTypeDef *spi) {
  static const char *const names[] = {"", "SPI1", "SPI2", "SPI3", "SPI4", "SPI5", "SPI6"};
  struct transfer *transfer;
  if (!spi->Instance) spi->Instance = SPI1;
  transfer = &transfers[spi->Instance - hal_spis];
  if (spi->State == HAL_SPI_STATE_RESET) HAL_SPI_MspInit(spi);
  if (!spi->hdmatx) HAL_DMA_Init(spi->hdmatx = &transfer->own_dma);
  transfer->port.name = names[spi->Instance - hal_spis];
  transfer->port.sent = on_byte_sent;
  transfer->half_way.handler = on_half_way;
  transfer->end.handler = on_end;
  transfer->half_way.context = transfer->end.context = transfer;
  transfer->half_way.priority = transfer->end.priority = TRANSFER_PRIORITY;
  spi->Instance->CR1 = spi->Init.BaudRatePrescaler | spi->Init.DataSize | spi->Init.FirstBit |
                       spi->Init.CLKPolarity | spi->Init.CLKPhase;
  spi->Instance->CR2 = 0;
  spi->Instance->SR = SPI_SR_TXE;
  spi->State = HAL_SPI_STATE_READY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_SPI_Abort(SPI_HandleTypeDef *spi) {
  struct transfer *transfer = spi->State < HAL_SPI_STATE_BUSY ? NULL : &transfers[spi->Instance - hal_spis];
  if (!transfer) return HAL_OK;
  end_transfer(transfer);
  spiglass_cancel(&transfer->half_way);
  spiglass_cancel(&transfer->end);
  while (transfer->port.is_busy) hal_spend(1);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_SPI_DeInit(SPI_HandleTypeDef *spi) {
  HAL_SPI_Abort(spi);
  spi->State = HAL_SPI_STATE_RESET;
  return HAL_OK;
}

HAL_SPI_StateTypeDef HAL_SPI_GetState(const SPI_HandleTypeDef *spi) {
  now_ns();
  return spi->State;
}

static HAL_StatusTypeDef begin_transfer(SPI_HandleTypeDef *spi, const void *sent, void *received, uint16_t count) {
  struct transfer *transfer;
  uint32_t settings;
  hal_spend(CYCLES_TO_START);
  if (spi->State != HAL_SPI_STATE_READY) return HAL_BUSY;
  if (count == 0 || (!sent && !received)) return HAL_ERROR;
  transfer = &transfers[spi->Instance - hal_spis];
  settings = spi->Instance->CR1;
  transfer->port.hz = spi->Instance == SPI2 || spi->Instance == SPI3 ? HAL_RCC_GetPCLK1Freq() : HAL_RCC_GetPCLK2Freq();
  transfer->port.hz /= 2U << (settings & SPI_CR1_BR) / SPI_BAUDRATEPRESCALER_4;
  transfer->port.mode = settings & (SPI_CR1_CPOL | SPI_CR1_CPHA);
  transfer->port.is_lsb_first = (settings & SPI_FIRSTBIT_LSB) != 0;
  /* Some families keep the size of a word in CR2, where the same bit means 16. */
  transfer->word_bytes = (settings | spi->Instance->CR2) & SPI_DATASIZE_16BIT ? 2 : 1;
  transfer->length = count * transfer->word_bytes;
  transfer->at = 0;
  transfer->handle = spi;
  transfer->sent = (const uint8_t *)sent;
  transfer->received = (uint8_t *)received;
  transfer->dma = NULL;
  spi->State = !received ? HAL_SPI_STATE_BUSY_TX : !sent ? HAL_SPI_STATE_BUSY_RX : HAL_SPI_STATE_BUSY_TX_RX;
  spi->Instance->SR = SPI_SR_BSY;
  return HAL_OK;
}

HAL_StatusTypeDef hal_start_transfer(SPI_HandleTypeDef *spi, const void *sent, void *received, uint16_t count, int by_dma) {
  HAL_StatusTypeDef status = begin_transfer(spi, sent, received, count);
  struct transfer *transfer;
  if (status != HAL_OK) return status;
  transfer = &transfers[spi->Instance - hal_spis];
  if (by_dma) (transfer->dma = spi->hdmatx)->State = HAL_DMA_STATE_BUSY;
  spiglass_spi_start(&transfer->port, next_byte(transfer));
  hal_spend(CYCLES_TO_RETURN);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_SPI_TransmitReceive(SPI_HandleTypeDef *spi, const uint8_t *sent, uint8_t *received,
                                          uint16_t count, uint32_t timeout_ms) {
  HAL_StatusTypeDef status = begin_transfer(spi, sent, received, count);
  struct transfer *transfer;
  uint64_t allowed;
  if (status != HAL_OK) return status;
  transfer = &transfers[spi->Instance - hal_spis];
  /* ST's gives up only when the tick has moved on by the whole timeout. */
  allowed = (timeout_ms + UINT64_C(1)) * transfer->port.hz / 8000;
  while (transfer->at < transfer->length && transfer->at <= allowed) {
    take_reply(transfer, spiglass_spi_exchange(&transfer->port, next_byte(transfer)));
  }
  end_transfer(transfer);
  return transfer->at < transfer->length ? HAL_TIMEOUT : HAL_OK;
}

HAL_StatusTypeDef HAL_SPI_Transmit(SPI_HandleTypeDef *spi, const uint8_t *bytes, uint16_t count, uint32_t timeout_ms) {
  return HAL_SPI_TransmitReceive(spi, bytes, NULL, count, timeout_ms);
}

HAL_StatusTypeDef HAL_SPI_Receive(SPI_HandleTypeDef *spi, uint8_t *bytes, uint16_t count, uint32_t timeout_ms) {
  return HAL_SPI_TransmitReceive(spi, NULL, bytes, count, timeout_ms);
}
