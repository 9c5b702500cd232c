// An item's text, as a snippet that inserts it only if it still fits what has been typed.
//
// VS Code keeps a list on the screen until the next answer comes, and an item that is accepted meanwhile
// replaces the letters typed since. An extension hears of keys too late to prevent that. But a snippet's
// variables are read at the moment of accepting, so the snippet itself can look at the line.

import { Range, SnippetString } from "vscode";

/** As a regular expression, with nothing in it that a snippet's parser would read. */
function literally(text: string): string {
  return text.replace(/[^A-Za-z0-9]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * What may have been typed by the time that `text` is accepted: `typed`, or any beginning of `text`.
 * One that is itself in the list is left out, since that word is finished.
 */
function fitting(text: string, typed: string, rest: string, listed: string[]): string[] {
  const beginnings = Array.from({ length: text.length - rest.length + 1 }, (_, end) => text.slice(0, end));
  return [typed, ...beginnings.filter((beginning) => !listed.some((other) => other.trimEnd() === beginning))];
}

/** `text` replaces `range` of `line`, in which the cursor is at `column`. `listed` holds every item's text. */
export function guarded(text: string, line: string, range: Range, column: number, listed: string[]): SnippetString {
  const [start, end] = [range.start.character, range.end.character];
  const rest = line.slice(column, end);
  const fits = fitting(text, line.slice(start, column), rest, listed).map((typed) => literally(typed + rest));
  const [before, after] = [`.{${start}}`, `.{${line.length - end}}`];
  // Group 1 is the whole line if the item fits. If not, group 2 is what it replaces, to be put back.
  const pattern = `^(?:(${before}(?:${fits.join("|")})${after})|${before}(.*)${after}|.*)$`;
  const escaped = text.replace(/[$}\\]/g, "\\$&");
  // A snippet takes an empty group for one that did not match, so an empty line needs the other test.
  const format = line ? `\${1:+${escaped}}$2` : `\${2:-${escaped}}`;
  return new SnippetString(`\${TM_CURRENT_LINE/${pattern}/${format}/s}`);
}
