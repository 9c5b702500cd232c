// With completion.space, an item ends in a space. This opens the next list after it, and takes the space back
// when punctuation, Enter or another space follows.

import { commands, Position, Range, TextDocument, TextDocumentChangeEvent, TextEditor, window } from "vscode";

const TAKES_IT_BACK = /^[\s.,;:!?)\]}”’…]/;
const WORD_FOLLOWS = /^[\p{L}\p{N}]/u;
const MOST_REMEMBERED = 200;
const MOST_TRIES = 20;

export class Space {
  /** The latest texts on offer that end in a space. A list may be accepted after later ones were made. */
  private offered: string[] = [];
  /** Just after the space that an item added. */
  private added?: { document: TextDocument; at: Position };

  offer(texts: string[]): void {
    this.offered = [...this.offered, ...texts.filter((text) => text.endsWith(" "))].slice(-MOST_REMEMBERED);
  }

  edited({ document, contentChanges, reason }: TextDocumentChangeEvent): void {
    const editor = window.activeTextEditor;
    if (editor?.document !== document || !contentChanges.length) return;
    const [{ range, text }] = contentChanges;
    const added = this.added;
    this.added = undefined;
    if (reason !== undefined || contentChanges.length > 1) return; // Undo, redo, or several cursors.
    if (added?.document === document && added.at.isEqual(range.start) && takesItBack(text, document, added.at)) {
      void removeSpace(editor, added.at);
    } else if (text.length > 1 && text.endsWith(" ") && !text.includes("\n")) {
      const at = range.start.translate(0, text.length);
      const line = document.lineAt(at).text;
      const isOurs = this.offered.some((offer) => line.endsWith(offer, at.character));
      if (isOurs && !WORD_FOLLOWS.test(line.slice(at.character))) {
        this.added = { document, at };
        setTimeout(() => commands.executeCommand("editor.action.triggerSuggest", { auto: true }));
      }
    }
  }
}

/** A straight quotation mark, or one of emphasis, closes if the line has an odd number of them so far. */
function takesItBack(typed: string, document: TextDocument, at: Position): boolean {
  const earlier = document.lineAt(at).text.slice(0, at.character).split(typed[0] ?? "").length - 1;
  return TAKES_IT_BACK.test(typed) || (/^["*_`]/.test(typed) && earlier % 2 === 1);
}

/** An edit is refused if a key came first. Later keys leave the space where it is, so it is tried again. */
async function removeSpace(editor: TextEditor, after: Position): Promise<void> {
  const space = new Range(after.translate(0, -1), after);
  const options = { undoStopBefore: false, undoStopAfter: false };
  for (let tries = 0; tries < MOST_TRIES && editor.document.getText(space) === " "; tries++) {
    if (await editor.edit((edit) => edit.delete(space), options)) return;
  }
}
