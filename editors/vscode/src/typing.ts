// What the extension keeps track of from one key to the next, whichever server process answers.

import { Disposable, window, workspace } from "vscode";
import { Asking } from "./asking";
import { Ghost } from "./ghost";
import { List } from "./list";

export class Typing {
  readonly asking = new Asking();
  readonly list = new List();
  readonly ghost = new Ghost();
  private readonly listeners = Disposable.from(
    workspace.onDidChangeTextDocument((change) => this.asking.edited(change)),
    window.onDidChangeTextEditorSelection((change) => this.list.cursorMoved(change.textEditor)),
  );

  dispose(): void {
    this.listeners.dispose();
  }
}
