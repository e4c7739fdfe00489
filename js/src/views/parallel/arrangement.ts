/** Which variables the parallel coordinates show, in what order, and turning through them. */

import { button, refill } from "../../draw/controls";
import { h } from "../../draw/dom";
import { askForColumn } from "../../draw/finder";
import { formatCount } from "../../draw/format";
import type { Context } from "../../draw/plot";
import { clamp } from "../../draw/scale";
import type { Column } from "../../model/scene";
import { LateColumns } from "../parts/columns";
import { someOf, subtitle } from "../parts/section";

const [ONLY, ORDER, ADDED, FIRST] = ["variables", "parallel order", "parallel added", "parallel first"];

export class Arrangement {
  readonly pager = h("span", { class: "cw-pager" });
  /** The same array for as long as it holds the same columns. */
  columns: Column[] = [];
  /** All that can be found by name. */
  private names: string[] = [];
  private readonly late: LateColumns;

  constructor(
    private readonly context: Context,
    private readonly changed: () => void,
  ) {
    this.late = new LateColumns(context.store, () => this.update());
  }

  /** These include names that the scene lacks for now. */
  private namesAt(key: string): string[] {
    const names = this.context.chosen[key];
    return Array.isArray(names) ? names : [];
  }

  private choose(key: string, value: unknown): void {
    this.context.chosen[key] = value;
    this.update();
  }

  update(): void {
    const { variables, components } = this.context.store.scene;
    const named = (key: string) =>
      this.namesAt(key).flatMap((name) => this.late.named(name, key === ONLY) ?? []);
    const only = named(ONLY);
    const usual = variables.length ? variables : components.flatMap((each) => each ?? []);
    const all = [...new Set([...(only.length ? only : usual), ...named(ADDED)])];
    const order = this.namesAt(ORDER);
    const place = ({ name }: Column) => (order.includes(name) ? order.indexOf(name) : order.length);
    all.sort((a, b) => place(a) - place(b));
    if (all.length !== this.columns.length || all.some((column, i) => column !== this.columns[i]))
      this.columns = all;
    this.names = variables.length ? this.late.names.variables : all.map(({ name }) => name);
    this.changed();
  }

  get first(): number {
    return Math.max(
      this.columns.findIndex(({ name }) => name === this.context.chosen[FIRST]),
      0,
    );
  }

  /** Puts a variable where another stands. */
  move(name: string, to: string): void {
    const { first } = this;
    const names = [...new Set([...this.namesAt(ORDER), ...this.columns.map((column) => column.name)])];
    this.choose(ORDER, names.filter((other) => other !== name).toSpliced(names.indexOf(to), 0, name));
    if (first) this.choose(FIRST, this.columns[first].name);
  }

  private bringIntoView(name: string, start: number): void {
    if (!this.columns.some((column) => column.name === name)) {
      this.move(name, this.columns[start].name);
      this.late.retry();
      this.choose(ADDED, [...this.namesAt(ADDED), name]);
    }
    this.choose(FIRST, name);
  }

  showPager(start: number, shown: number): void {
    const { columns, pager } = this;
    const all = Math.max(
      this.namesAt(ONLY).length ? 0 : this.context.store.scene.payload.variableCount,
      columns.length,
    );
    pager.hidden = shown === all;
    if (this.context.forPrint) return void refill(pager, subtitle(someOf(shown, all)));
    if (pager.hidden) return;
    const turn = (text: string, label: string, by: number, disabled: boolean) => {
      const go = () => this.choose(FIRST, columns[clamp(start + by, 0, columns.length - shown)].name);
      return Object.assign(button(text, go, label), { disabled });
    };
    const isPart = columns.length < all;
    const ask = () => askForColumn(find, this.names, (name) => this.bringIntoView(name, start));
    const range = `${start + 1}–${start + shown} of ${isPart ? "top " : ""}${columns.length}`;
    const find = button(range, ask, `${range}: find a variable`);
    find.className = "cw-opener";
    if (isPart)
      find.title = `Those on which clusters differ most. Find any of the ${formatCount(all)} by name.`;
    refill(
      pager,
      turn("‹", "Earlier variables", 1 - shown, start === 0),
      find,
      turn("›", "Later variables", shown - 1, start + shown === columns.length),
    );
  }
}
