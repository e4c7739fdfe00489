/** A module of its own, since linkedom decodes its tables as it loads. */

Object.assign(globalThis, {
  btoa: (text: string) => Uint8Array.from(text, (letter) => letter.charCodeAt(0)).toBase64(),
  atob: (text: string) =>
    Array.from(Uint8Array.fromBase64(text), (byte) => String.fromCharCode(byte)).join(""),
});
