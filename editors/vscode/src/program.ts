// Finding programs. No relative path is followed, so an opened folder cannot supply one.

import { accessSync, constants, lstatSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

const WINDOWS = process.platform === "win32";
const SUFFIX = WINDOWS ? ".exe" : "";

function canRun(path: string): boolean {
  try {
    // The Microsoft Store's programs are aliases, which can be run but not followed.
    if (WINDOWS) return isAbsolute(path) && !lstatSync(path).isDirectory();
    accessSync(path, constants.X_OK);
    return isAbsolute(path) && statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The Microsoft Store's Python keeps its own view of AppData, where no other program would find the server. */
export function environmentFolder(storage: string, version: string): string {
  return join(WINDOWS ? join(homedir(), ".foreword") : storage, `server-${version}`);
}

export function inEnvironment(environment: string, name: string): string {
  return join(environment, WINDOWS ? "Scripts" : "bin", name + SUFFIX);
}

/** Also looks where pipx and uv install, which an editor started from the desktop may lack on its PATH. */
export function onPath(name: string): string[] {
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(homedir(), ".local", "bin")];
  return folders.map((folder) => join(folder, name + SUFFIX)).filter(canRun);
}

export function findServer(chosen: string, environment: string): string | undefined {
  const candidates = chosen
    ? [chosen.replace(/^~(?=[/\\])/, homedir)]
    : [inEnvironment(environment, "foreword"), ...onPath("foreword")];
  return candidates.find(canRun);
}
