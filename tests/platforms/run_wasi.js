// Runs a WASI program that sees the working directory alone: node run_wasi.js PROGRAM [ARGUMENT...]
const { readFileSync } = require("node:fs");
const { WASI } = require("node:wasi");

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, preopens: { ".": "." }, returnOnExit: true });
const program = new WebAssembly.Module(readFileSync(args[0]));
const instance = new WebAssembly.Instance(program, { wasi_snapshot_preview1: wasi.wasiImport });
process.exitCode = wasi.start(instance);
