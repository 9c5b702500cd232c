// Whether the writer asked for a list. VS Code says Invoke both of Trigger Suggest and of a typed letter.

import { commands, CompletionContext, CompletionTriggerKind, TextDocumentChangeEvent, Uri } from "vscode";

/** The first request this soon after an edit is taken to come from it. Generous, for a busy machine. */
const AFTER_EDIT_MS = 1000;

export class Asking {
  private edit?: { uri: string; at: number };
  private asked = false;

  edited({ document, contentChanges }: TextDocumentChangeEvent): void {
    if (contentChanges.length && document.uri.scheme !== "output") {
      this.edit = { uri: document.uri.toString(), at: Date.now() };
    }
  }

  /** Opens the list as asked for, however recent the last edit. */
  async ask(): Promise<void> {
    this.edit = undefined;
    await commands.executeCommand("editor.action.triggerSuggest");
  }

  /** The context to send: Invoke if the writer asked for this list, and TriggerCharacter if not. */
  context(uri: Uri, { triggerKind, triggerCharacter }: CompletionContext): CompletionContext {
    const followsEdit = this.edit?.uri === uri.toString() && Date.now() - this.edit.at < AFTER_EDIT_MS;
    this.edit = undefined;
    // A list that is being narrowed stays what it was.
    if (triggerKind !== CompletionTriggerKind.TriggerForIncompleteCompletions) {
      this.asked = triggerKind === CompletionTriggerKind.Invoke && !followsEdit;
    }
    const kind = this.asked ? CompletionTriggerKind.Invoke : CompletionTriggerKind.TriggerCharacter;
    return { triggerKind: kind, triggerCharacter };
  }
}
