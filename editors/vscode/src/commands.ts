// The palette's commands. The plain foreword.* names are the server's, and the client registers those.

import { readFile } from "node:fs/promises";
import { commands, Disposable, LogOutputChannel, ViewColumn, window } from "vscode";
import { Server } from "./server";
import { Typing } from "./typing";

/** VS Code's own pattern would stop at the apostrophe of "O'Brien" and the hyphen of "well-known". */
const WORD = /\p{L}[\p{L}\p{M}\p{Nd}]*(?:['’·-]\p{L}[\p{L}\p{M}\p{Nd}]*)*/u;
const CONFIRMATION_MS = 8000;

async function openReport(server: Server): Promise<void> {
  const document = window.activeTextEditor?.document;
  if (!document) return void window.showInformationMessage("Open the text to report on first.");
  const path = await server.execute<string | null>("foreword.report", document.uri.toString());
  if (!path) return;
  const html = await readFile(path, "utf8");
  const options = { enableFindWidget: true, localResourceRoots: [] };
  window.createWebviewPanel("foreword.report", "Foreword report", ViewColumn.Beside, options).webview.html = html;
}

async function withWord(server: Server, command: string, prompt: string, outcome: string): Promise<void> {
  const editor = window.activeTextEditor;
  const range = editor?.selection.isEmpty
    ? editor.document.getWordRangeAtPosition(editor.selection.active, WORD)
    : editor?.selection;
  const word = (await window.showInputBox({ prompt, value: range && editor?.document.getText(range) }))?.trim();
  if (!word) return;
  const result = await server.execute<{ changed: boolean } | null>(command, word);
  const state = result?.changed === false ? "was not banned or forgotten" : outcome;
  window.setStatusBarMessage(`“${word}” ${state}.`, CONFIRMATION_MS);
}

/** VS Code would show a command's error in a modal dialog. */
async function warningOfFailure(run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    void window.showWarningMessage(error instanceof Error ? error.message : String(error));
  }
}

export function registerCommands(server: Server, typing: Typing, log: LogOutputChannel): Disposable[] {
  return Object.entries({
    ask: () => typing.asking.ask(),
    acceptWord: () => typing.ghost.acceptWord(),
    pause: () => server.pauseOrResume(),
    restart: () => server.restart(),
    rebuild: () => server.execute("foreword.rebuild"),
    report: () => openReport(server),
    log: () => log.show(true),
    ban: () => withWord(server, "foreword.ban", "The word never to offer", "is banned"),
    unban: () => withWord(server, "foreword.unban", "The word to offer again", "may be offered again"),
    forget: () => withWord(server, "foreword.forget", "The word to forget", "is forgotten"),
  }).map(([name, run]) => commands.registerCommand(`foreword.editor.${name}`, () => warningOfFailure(run)));
}
