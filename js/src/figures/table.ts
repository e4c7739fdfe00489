/** A table for a page: all of its rows, with a rule above, below and under the headings. */

import { sum, transpose } from "d3-array";
import { inkOn, type Theme } from "../draw/theme";
import type { Block } from "./block";
import { LINE, lengthOf, linesOf, paintLine, piecesOf, widthIn } from "./prose";

const PAD = 7;
const ROW_PAD = 2;
/** A cell is not broken to less than this, unless it is a heading. */
const NARROWEST = 150;

export function tableBlock(table: HTMLElement, room: number, theme: Theme): Block {
  const rows = [...table.querySelectorAll("tr")].map((row, place) =>
    ([...row.children] as HTMLElement[]).map((cell, column) => {
      const { tint } = cell.dataset;
      const pieces = piecesOf(
        cell,
        { color: tint ? inkOn(tint) : theme.text, bold: !place, size: 11 },
        theme,
      );
      const isText = !column || cell.matches(".cw-text, .cw-profile-members td");
      const [least, whole] = [place ? NARROWEST : 0, Infinity].map((width) => widthIn(pieces, width));
      return { pieces, tint, isText, least, whole };
    }),
  );
  const columns = transpose<(typeof rows)[0][0]>(rows).map((cells) => {
    const [least, whole] = (["least", "whole"] as const).map((key) =>
      Math.max(...cells.map((cell) => cell[key])),
    );
    return { least, whole, pad: whole && 2 * PAD, isText: cells.slice(1).some(({ isText }) => isText) };
  });
  const [needs, wants] = (["least", "whole"] as const).map((key) =>
    sum(columns, (each) => each[key] + each.pad),
  );
  const share = wants > needs ? Math.min(Math.max(room - needs, 0) / (wants - needs), 1) : 0;
  const widths = columns.map(({ least, whole, pad }) => least + share * (whole - least) + pad);
  const lines = rows.map((cells) =>
    cells.map(({ pieces }, column) => linesOf(pieces, widths[column] - 2 * PAD)),
  );
  const heights = lines.map(
    (cells) => Math.max(1, ...cells.map(({ length }) => length)) * LINE + 2 * ROW_PAD,
  );
  const height = sum(heights) + 4;
  return {
    needs,
    wants: sum(widths),
    reach: sum(widths),
    least: height,
    usual: height,
    paint(painter, left, top) {
      const rule = (y: number, thickness: number) =>
        painter.rect(left, y, sum(widths), thickness, theme.text);
      let y = top + 2;
      rows.forEach((cells, row) => {
        let x = left;
        cells.forEach(({ tint }, column) => {
          if (tint) painter.rect(x, y, widths[column], heights[row], tint);
          const own = lines[row][column];
          // Headings stand on their rule.
          const first = y + ROW_PAD + LINE / 2 + (row ? 0 : heights[0] - 2 * ROW_PAD - own.length * LINE);
          own.forEach((line, place) => {
            const at = columns[column].isText ? x + PAD : x + widths[column] - PAD - lengthOf(line);
            paintLine(painter, line, at, first + place * LINE, theme);
          });
          x += widths[column];
        });
        y += heights[row];
      });
      for (const at of [top + 1, y]) rule(at, 1);
      rule(top + 2 + heights[0], 0.5);
    },
  };
}
