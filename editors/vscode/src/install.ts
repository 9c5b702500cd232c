// Installing the wheel that the extension carries, into an environment of its own.

import { execFile } from "node:child_process";
import { readdir, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { LogOutputChannel } from "vscode";
import { inEnvironment, onPath } from "./program";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const IS_NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))";

/** -I keeps Python from importing anything from the current folder. */
function run(python: string, args: string[], timeout = 0) {
  return promisify(execFile)(python, ["-I", ...args], { cwd: homedir(), timeout, windowsHide: true });
}

export async function findPython(): Promise<string | undefined> {
  for (const python of PYTHONS.flatMap(onPath)) {
    if (await run(python, ["-c", IS_NEW_ENOUGH], 10_000).catch(() => false)) return python;
  }
  return undefined;
}

/** Says whether it worked. A failure leaves nothing behind. */
export async function install(python: string, environment: string, log: LogOutputChannel): Promise<boolean> {
  try {
    const wheel = (await readdir(__dirname)).find((name) => name.endsWith(".whl"));
    if (!wheel) throw new Error("The extension carries no wheel. Build it with `npm run package`.");
    await run(python, ["-m", "venv", "--clear", environment]);
    const pip = ["-m", "pip", "install", "--no-input", join(__dirname, wheel)];
    log.info((await run(inEnvironment(environment, "python"), pip)).stdout);
    return true;
  } catch (error) {
    log.error(`${error}\n${(error as { stdout?: string }).stdout ?? ""}`);
    await rm(environment, { recursive: true, force: true });
    return false;
  }
}
