import type { AnyModel } from "@anywidget/types";

/** Well under the 10 MB at which a message to the kernel drops the connection. */
const PIECE_BYTES = 4_000_000;

/** Sends files piece by piece, each when Python has taken the last. Python says why if it refuses one. */
export function uploader(model: AnyModel) {
  let receipts = 0;
  let hear = (_accepted: boolean) => {};
  model.on("msg:custom", (reply: { receipt: number; accepted: boolean }) => {
    if (reply.receipt === receipts) hear(reply.accepted);
  });

  return async (file: File, signal: AbortSignal, report: (fraction: number) => void): Promise<void> => {
    const deliver = (message: object, buffers: ArrayBuffer[] = []) =>
      new Promise<boolean>((resolve) => {
        if (signal.aborted) return resolve(false);
        hear = resolve;
        model.send({ ...message, client: "dashboard", receipt: ++receipts }, undefined, buffers);
      });
    report(0);
    if (!(await deliver({ type: "begin", name: file.name, size: file.size }))) return;
    for (let offset = 0; offset < file.size; offset += PIECE_BYTES) {
      const piece = await file.slice(offset, offset + PIECE_BYTES).arrayBuffer();
      if (!(await deliver({ type: "piece", offset }, [piece]))) return;
      report((offset + piece.byteLength) / file.size);
    }
    await deliver({ type: "end" });
  };
}
