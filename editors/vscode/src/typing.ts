// What the extension keeps track of from one key to the next, whichever server process answers.

import { Disposable, window, workspace } from "vscode";
import { Asking } from "./asking";
import { Ghost } from "./ghost";
import { List } from "./list";
import { Space } from "./space";

export class Typing {
  readonly asking = new Asking();
  private readonly space = new Space();
  readonly list = new List(this.space);
  readonly ghost = new Ghost(this.space);
  private readonly listeners = Disposable.from(
    workspace.onDidChangeTextDocument((change) => this.asking.edited(change)),
    workspace.onDidChangeTextDocument((change) => this.space.edited(change)),
    window.onDidChangeTextEditorSelection((change) => this.list.cursorMoved(change.textEditor)),
  );

  dispose(): void {
    this.listeners.dispose();
  }
}
