// Ghost text, and taking it a word at a time.

import {
  CancellationToken,
  commands,
  InlineCompletionItem,
  InlineCompletionList,
  Position,
  ProviderResult,
  TextDocument,
  TextEditor,
  window,
} from "vscode";
import { Space } from "./space";

/** Anything but spaces, and closing brackets, quotes and emphasis. */
const TEXT = /[^\s)\]}>"'”’*_`]/;
const ENDS_IN_A_WORD = /[\p{L}\p{M}\p{N}]$/u;
const WORD_GOES_ON = /^[^\s,.]/;

function beforeCursor({ document, selection }: TextEditor): string {
  return document.lineAt(selection.active).text.slice(0, selection.active.character);
}

export class Ghost {
  /** The line up to the end of the last ghost, as it reads once that is accepted. */
  private head = "";
  private turn: Promise<void> = Promise.resolve();

  constructor(private readonly space: Space) {}

  async provide(
    document: TextDocument,
    position: Position,
    token: CancellationToken,
    ask: () => ProviderResult<InlineCompletionItem[] | InlineCompletionList>,
  ): Promise<InlineCompletionItem[]> {
    const line = document.lineAt(position).text;
    // In the middle of a line, Ctrl+Right is for moving.
    void commands.executeCommand("setContext", "foreword.textFollows", TEXT.test(line.slice(position.character)));
    const answer = await ask();
    const items = (Array.isArray(answer) ? answer : answer?.items) ?? [];
    if (items[0]?.range && !token.isCancellationRequested) {
      this.head = line.slice(0, items[0].range.start.character) + items[0].insertText;
      this.space.offer([String(items[0].insertText)]);
    }
    return items;
  }

  /** Presses take turns, so that each takes one word however fast they come. */
  acceptWord(): Promise<void> {
    const next = () => this.acceptToEndOfWord();
    return (this.turn = this.turn.then(next, next));
  }

  /** VS Code's own command takes a space, a comma or an apostrophe for a word, so it is repeated. */
  private async acceptToEndOfWord(): Promise<void> {
    const editor = window.activeTextEditor;
    if (!editor) return;
    const head = this.head;
    let before, after;
    do {
      before = beforeCursor(editor);
      await commands.executeCommand("editor.action.inlineSuggest.acceptNextWord");
      after = beforeCursor(editor);
    } while (
      after.length > before.length &&
      (!ENDS_IN_A_WORD.test(after) || (head.startsWith(after) && WORD_GOES_ON.test(head.slice(after.length))))
    );
  }
}
