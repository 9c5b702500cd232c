// The extension's parts, wired together.

import { join } from "node:path";
import { ExtensionContext, window, workspace } from "vscode";
import { version } from "../package.json";
import { registerCommands } from "./commands";
import { offerRemedy } from "./remedies";
import { Server } from "./server";
import { Status } from "./status";
import { Typing } from "./typing";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const environment = join(context.globalStorageUri.fsPath, `server-${version}`);
  const log = window.createOutputChannel("Foreword", { log: true });
  const typing = new Typing();
  const status = new Status();
  server = new Server(environment, context.workspaceState, typing, status, log, (trouble) =>
    offerRemedy(trouble, environment, log),
  );
  context.subscriptions.push(
    log,
    status,
    typing,
    ...registerCommands(server, typing, log),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("foreword")) {
        void server?.settingsChanged(change.affectsConfiguration("foreword.path"));
      }
    }),
  );
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
