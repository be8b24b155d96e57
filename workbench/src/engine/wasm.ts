import packed from "virtual:wasm";
import { fromBase64, inflate } from "../store/bytes";

/** The library, which the build packs into the page. */
export const wasm: Promise<Uint8Array> = inflate(fromBase64(packed));
