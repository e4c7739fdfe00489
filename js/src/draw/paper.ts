/** What changes while a figure is laid out for a page, where there may be no browser to measure text. */

export const paper = {
  isUp: false,
  /** The pixels that names get beyond what a screen can afford. */
  spare: 0,
  /** A trial only finds out how much room things take. */
  isTrial: false,
};

export function onPaper<Result>(spare: number, isTrial: boolean, draw: () => Result): Result {
  Object.assign(paper, { isUp: true, spare, isTrial });
  try {
    return draw();
  } finally {
    Object.assign(paper, { isUp: false, spare: 0, isTrial: false });
  }
}

/** These three have the same widths, and every system has one of them. */
export const PAPER_FONT = "Arial, 'Liberation Sans', Helvetica, sans-serif";

/** From the space to the tilde, in hundredths of the font's size: regular, then bold. */
const [REGULAR, BOLD] = [
  `28 28 35 56 56 89 67 19 33 33 39 58 28 33 28 28 56 56 56 56 56 56 56 56 56 56 28 28 58 58 58 56 102 67 67
  72 72 67 61 78 72 28 50 67 56 83 72 78 67 78 72 67 61 72 67 94 67 67 61 28 28 28 47 56 33 56 56 50 56 56 28
  56 56 22 22 50 22 83 56 56 56 56 33 50 28 56 50 72 50 50 50 33 26 33 58`,
  `28 33 47 56 56 89 72 24 33 33 39 58 28 33 28 28 56 56 56 56 56 56 56 56 56 56 33 33 58 58 58 61 98 72 72
  72 72 67 61 78 72 28 56 72 61 83 72 78 67 78 72 67 61 72 67 94 67 67 61 33 28 33 58 56 33 56 61 56 61 56 33
  61 61 28 28 56 28 89 61 61 61 61 39 56 33 61 56 78 56 56 50 39 28 39 58`,
].map((widths) => widths.split(/\s+/).map(Number));

/** Others that are common, as the ASCII marks that are about as wide. */
const ALIKE: Record<string, string> = {
  "’": "i",
  "‘": "i",
  "·": ".",
  "²": "-",
  "–": "0",
  "−": "+",
  "×": "+",
};
const FULL_WIDTH = /[…—→★\u2e80-\u{10ffff}]/u;

/** In multiples of the font's size. Letters beyond ASCII get a generous guess. */
export function widthOnPaper(text: string, bold = false): number {
  let width = 0;
  // Only accents come apart: Hangul would fall into its letters.
  for (const letter of text.replace(/\p{sc=Latn}/gu, (each) => each.normalize("NFD")[0])) {
    const known = (bold ? BOLD : REGULAR)[(ALIKE[letter] ?? letter).charCodeAt(0) - 32];
    width += known ?? (FULL_WIDTH.test(letter) ? 100 : letter === letter.toLowerCase() ? 62 : 76);
  }
  return width / 100;
}
