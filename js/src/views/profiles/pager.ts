import { button } from "../../draw/controls";
import { fill, h } from "../../draw/dom";
import { formatCount } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import { subtitle } from "../parts/section";

/** Steps through more things than a plot has room for. Hidden while they all fit, as in a figure they do. */
export class Pager {
  private pages = 1;
  private readonly label = h("span");
  private readonly back = button("‹", () => this.turn(-1), "Previous page");
  private readonly on = button("›", () => this.turn(1), "Next page");
  readonly element = h("span", { class: "cw-profile-pager", hidden: true }, this.back, this.label, this.on);

  constructor(
    private readonly context: Context,
    private readonly view: string,
    private readonly changed: () => void,
  ) {}

  /** The page that the user turned to. While there are fewer, the last is shown. */
  private get page(): number {
    return clamp(Math.floor(Number(this.context.chosen[`${this.view} page`])) || 0, 0, this.pages - 1);
  }

  private turn(by: number): void {
    this.context.chosen[`${this.view} page`] = clamp(this.page + by, 0, this.pages - 1);
    this.changed();
  }

  /** The items of the current page. `total` also counts those that were never sent. */
  show<Item>(items: ArrayLike<Item>, room: number, total = items.length): Item[] {
    if (this.context.forPrint) {
      fill(
        this.element,
        subtitle(total > items.length ? `${formatCount(items.length)} of ${formatCount(total)}` : ""),
      );
      return Array.from(items);
    }
    const size = Math.max(Math.floor(room), 1);
    this.pages = Math.ceil(items.length / size) || 1;
    const first = this.page * size;
    const last = Math.min(first + size, items.length);
    this.element.hidden = this.pages < 2;
    this.label.textContent = `${formatCount(first + 1)}–${formatCount(last)} of ${formatCount(total)}`;
    this.back.ariaDisabled = String(first === 0);
    this.on.ariaDisabled = String(last === items.length);
    return Array.from({ length: Math.max(last - first, 0) }, (_, i) => items[first + i]);
  }
}
