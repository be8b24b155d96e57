type Bytes = Uint8Array<ArrayBuffer>;

export function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 0x8000) {
    text += String.fromCharCode(...bytes.subarray(at, at + 0x8000));
  }
  return btoa(text);
}

export function fromBase64(base64: string): Bytes {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function through(bytes: Bytes, codec: GenericTransformStream, most: number): Promise<Bytes> {
  const source = new ReadableStream({
    start(controller) {
      // In pieces, so that the limit is met before much has been unpacked.
      for (let at = 0; at < bytes.length; at += 0x10000) {
        controller.enqueue(bytes.subarray(at, at + 0x10000));
      }
      controller.close();
    },
  });
  let length = 0;
  const limit = new TransformStream<Bytes, Bytes>({
    transform(chunk, controller) {
      length += chunk.length;
      if (length > most) throw new RangeError("too long");
      controller.enqueue(chunk);
    },
  });
  const stream = source.pipeThrough<Bytes>(codec).pipeThrough(limit);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** In zlib's format, whose checksum tells when a link was cut or changed. */
export const deflate = (bytes: Bytes) => through(bytes, new CompressionStream("deflate"), Infinity);

export const inflate = (bytes: Bytes, most = Infinity) =>
  through(bytes, new DecompressionStream("deflate"), most);
