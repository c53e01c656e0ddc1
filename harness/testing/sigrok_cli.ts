import { spawnSync } from "node:child_process";

export const HAS_SIGROK_CLI = spawnSync("sigrok-cli", ["--version"]).status === 0;

/** The MOSI bytes that sigrok-cli finds in a `.sr` or `.vcd`, given its SPI decoder's options. */
export function sigrokBytes(path: string, decoder: string): Uint8Array {
  const format = path.endsWith(".vcd") ? ["-I", "vcd"] : [];
  const args = [...format, "-i", path, "-P", `spi:${decoder}`, "-B", "spi=mosi"];
  const { status, stdout, stderr } = spawnSync("sigrok-cli", args);
  if (status !== 0) throw new Error(`sigrok-cli failed: ${stderr}`);
  return new Uint8Array(stdout);
}
