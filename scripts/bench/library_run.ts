// The library as a whole process: decodes and hashes every frame of a file.

import { openRecording, readFrames } from "spiglass";

for await (const frame of readFrames(await openRecording(Deno.args[0]))) console.log(frame.hash);
