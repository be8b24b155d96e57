// Bytes as text that a script element can hold as it is. It is a sixteenth shorter than base 64.

const DIGITS = Array.from({ length: 94 }, (_, at) => 33 + at).filter(
  (code) => !`"'\`\\<>&$/`.includes(String.fromCharCode(code)),
);

/** The last digit says how many bytes of the last four are padding. */
export function toBase85(bytes: Uint8Array): string {
  const padded = new Uint8Array(4 * Math.ceil(bytes.length / 4));
  padded.set(bytes);
  const [words, codes] = [new DataView(padded.buffer), new Uint8Array((padded.length / 4) * 5 + 1)];
  for (let at = 0; at < padded.length / 4; at++) {
    let word = words.getUint32(4 * at);
    for (let place = 4; place >= 0; place--, word = Math.floor(word / 85)) {
      codes[5 * at + place] = DIGITS[word % 85]!;
    }
  }
  codes[codes.length - 1] = DIGITS[padded.length - bytes.length]!;
  return new TextDecoder().decode(codes);
}

export function fromBase85(text: string): Uint8Array<ArrayBuffer> {
  const values = new Uint8Array(128);
  DIGITS.forEach((code, value) => (values[code] = value));
  const codes = new TextEncoder().encode(text);
  const length = (codes.length - 1) / 5;
  const words = new DataView(new ArrayBuffer(4 * length));
  for (let at = 0; at < length; at++) {
    let word = 0;
    for (let place = 0; place < 5; place++) word = word * 85 + values[codes[5 * at + place]!]!;
    words.setUint32(4 * at, word);
  }
  return new Uint8Array(words.buffer, 0, 4 * length - values[codes.at(-1)!]!);
}
