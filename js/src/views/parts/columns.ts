/** The columns that do not come with a scene, asked for as a view comes to want them. */

import { newLane } from "../../model/host";
import { memo } from "../../model/memo";
import type { ColumnPayload } from "../../model/payload";
import { type Column, decodeColumn, type Scene } from "../../model/scene";
import type { Store } from "../../model/store";

/** Undefined while it is on its way, and null if it cannot be had. */
export type Late<Value> = Value | null | undefined;

interface Names {
  variables: string[];
  /** The columns that are not clustered on. */
  others: string[];
}

export class LateColumns {
  private readonly lane = newLane("columns");
  private readonly answers = memo((_: Scene) => new Map<string, unknown>());

  constructor(
    private readonly store: Store,
    private readonly changed: () => void,
  ) {}

  /** Asks once a scene, and calls `changed` when the answer is there. */
  ask<Sent, Value>(name: string, args: object, decode: (sent: Sent) => Value): Late<Value> {
    const [answers, key] = [this.answers(this.store.scene), JSON.stringify([name, args])];
    if (!answers.has(key)) {
      answers.set(key, undefined);
      this.store.request<Sent>(name, args, `${this.lane} ${key}`).then((sent) => {
        answers.set(key, sent && decode(sent));
        this.changed();
      });
    }
    return answers.get(key) as Late<Value>;
  }

  /** Lets what failed be asked for again. */
  retry(): void {
    const answers = this.answers(this.store.scene);
    for (const [key, answer] of answers) if (answer === null) answers.delete(key);
  }

  private get sentNames(): Late<Names> {
    const { scene, host } = this.store;
    const { variableCount, header } = scene.payload;
    const hasMore = variableCount > scene.variables.length || header.columns.some(({ used }) => !used);
    return hasMore && host.hasPython ? this.ask("column names", {}, (names: Names) => names) : null;
  }

  get names(): Names {
    return this.sentNames ?? { variables: this.store.scene.variables.map(({ name }) => name), others: [] };
  }

  named(name: string, orOther = false): Late<Column> {
    const held = this.store.scene.variables.find((column) => column.name === name);
    const names = held ? null : this.sentNames;
    if (!names) return held ?? names;
    const isOffered = names.variables.includes(name) || (orOther && names.others.includes(name));
    return isOffered ? this.ask<ColumnPayload, Column>("column", { name }, decodeColumn) : null;
  }
}
