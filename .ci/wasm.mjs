// Runs a test program built for wasm32-unknown-unknown. It cannot print, and traps if a test fails.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
console.log(`wasm32: the tests ended with status ${process.exitCode}`);
