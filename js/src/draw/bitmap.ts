/** Pixels as 32-bit RGBA. A canvas is made only for a screen, so a figure needs none. */
export class Bitmap {
  readonly pixels: Uint32Array<ArrayBuffer>;
  private onScreen?: HTMLCanvasElement;
  private isStale = true;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.pixels = new Uint32Array(width * height);
  }

  write(change: (pixels: Uint32Array) => void): this {
    change(this.pixels);
    this.isStale = true;
    return this;
  }

  get canvas(): HTMLCanvasElement {
    const { width, height, pixels } = this;
    this.onScreen ??= Object.assign(document.createElement("canvas"), { width, height });
    if (this.isStale) {
      const image = new ImageData(new Uint8ClampedArray(pixels.buffer), width, height);
      this.onScreen.getContext("2d")?.putImageData(image, 0, 0);
    }
    this.isStale = false;
    return this.onScreen;
  }
}
