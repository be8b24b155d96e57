declare module "virtual:wasm" {
  /** The library's WebAssembly module, deflated and in base 64. */
  const packed: string;
  export default packed;
}
