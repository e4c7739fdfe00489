import { formatCount } from "../../draw/format";

/** Says so when a view has room for only some of the variables. */
export function someOf(shown: number, all: number): string {
  return shown < all ? `${formatCount(shown)} of ${formatCount(all)} variables` : "";
}
