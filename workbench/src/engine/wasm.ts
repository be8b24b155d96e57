import packed from "virtual:wasm";
import { inflate } from "../store/bytes";
import { fromBase85 } from "./base85";

/** The library, which the build packs into the page. It is compiled once, for all workers. */
export const wasm = inflate(fromBase85(packed)).then((bytes) => WebAssembly.compile(bytes));
