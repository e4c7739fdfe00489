/** A module of its own, since linkedom decodes its tables as it loads. */

Object.assign(globalThis, {
  btoa: (text: string) => new Uint8Array(text.length).map((_, at) => text.charCodeAt(at)).toBase64(),
  atob: (text: string) =>
    Array.from(Uint8Array.fromBase64(text), (byte) => String.fromCharCode(byte)).join(""),
});
