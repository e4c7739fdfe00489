/**
 * Lays a view's elements out for a page, with no help from a browser or a style sheet. Plots paint
 * themselves; parts stand one under the other, or in columns of the weights in `data-columns`.
 */

import { range } from "d3-array";
import { h } from "../draw/dom";
import { paper } from "../draw/paper";
import { Plot } from "../draw/plot";
import { clamp } from "../draw/scale";
import type { Theme } from "../draw/theme";
import { type Block, GUTTER, row, stack } from "./block";
import { CONTROLS, LINE, linesOf, paintLine, piecesOf, widthIn } from "./prose";
import { tableBlock } from "./table";

const LEAST_PLOT = 110;
const WIDEST_COLUMN_OF_TEXT = 190;
const HOLDS_BLOCKS = "section, div, p, table, h4";
const LISTS = ".cw-legend-column .cw-legend";

function plotBlock(plot: Plot, width: number, taller: number): Block {
  const { wishes } = plot;
  plot.width = width;
  const least = wishes.least?.(width) ?? LEAST_PLOT;
  return {
    needs: 0,
    wants: wishes.width?.() ?? 0,
    reach: width,
    least,
    usual: Math.max(wishes.height?.(width) ?? clamp(0.6 * width, 280, 440), least + 1) + taller,
    paint(painter, x, y, height) {
      Object.assign(plot, { width, height });
      painter.at(x, y, () => {
        for (const layer of plot.layers) layer.paint(painter);
      });
    },
  };
}

function textBlock(node: Node, width: number, theme: Theme, size = 11): Block {
  const pieces = piecesOf(node, { color: theme.text, size }, theme);
  const lines = linesOf(pieces, width);
  const pitch = LINE + (size > 11 || pieces.some(({ tint, text }) => tint && text) ? 3 : -1);
  return {
    needs: widthIn(pieces, 0),
    wants: widthIn(pieces, WIDEST_COLUMN_OF_TEXT + paper.spare),
    reach: widthIn(pieces, width),
    least: lines.length * pitch,
    usual: lines.length * pitch,
    paint(painter, x, y) {
      for (const [place, line] of lines.entries())
        paintLine(painter, line, x, y + (place + 0.5) * pitch, theme);
    },
  };
}

/** Of a bar of tools only the title is left, with what its menus are set to. */
function heading(tools: Element): HTMLElement {
  const said = [...tools.querySelectorAll("option[selected], .cw-subtitle")].map((each) => each.textContent);
  const title = tools.querySelector("h3")?.textContent;
  return h("p", {}, title && h("b", {}, title), title && h("small", {}, said.filter(Boolean).join(" · ")));
}

/** `taller` is added to each plot, for the names that stand upright in it. */
export function typeset(top: HTMLElement, room: number, theme: Theme, taller: number): Block {
  function blockOf(element: HTMLElement, width: number): Block {
    const plot = Plot.of(element);
    if (plot) return plotBlock(plot, width, taller);
    if (element.matches("table")) return tableBlock(element, width, theme);
    if (element.matches(".cw-tools")) return textBlock(heading(element), width, theme, 13);
    if (!element.querySelector(HOLDS_BLOCKS) && !element.matches(LISTS))
      return textBlock(element, width, theme);
    const parts = ([...element.children] as HTMLElement[])
      .filter((child) => !child.matches(CONTROLS))
      .map((child) => (own: number) => blockOf(child, own));
    const weights = element.dataset.columns?.split(" ").map(Number);
    const gap = element.matches(".cw-panes, .cw-profile-pair, .cw-outputs, .cw-legend-column") ? GUTTER : 3;
    if (!weights)
      return stack(
        parts.map((part) => part(width)),
        element.matches(".cw-legend") ? 0 : gap,
      );
    const starts = range(0, parts.length, weights.length);
    return stack(
      starts.map((start) => row(parts.slice(start, start + weights.length), weights, width)),
      GUTTER,
    );
  }
  return blockOf(top, room);
}
