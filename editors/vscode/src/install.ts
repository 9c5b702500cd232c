// Installing the wheel that the extension carries, into an environment of its own.

import { execFile } from "node:child_process";
import { readdir, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { LogOutputChannel } from "vscode";
import { inEnvironment, onPath } from "./program";

const NUMBERED = Array.from({ length: 10 }, (_, older) => `python3.${20 - older}`);
const IS_NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))";

/** The commands that make an environment and put a wheel into it. */
export type Installer = (environment: string, wheel: string) => string[][];

function run([program, ...args]: string[], timeout = 0) {
  return promisify(execFile)(program, args, { cwd: homedir(), timeout, windowsHide: true });
}

/** -I keeps Python from importing anything from the current folder. */
function withPython(python: string[]): Installer {
  return (environment, wheel) => [
    [...python, "-I", "-m", "venv", "--clear", environment],
    [inEnvironment(environment, "python"), "-I", "-m", "pip", "install", "--no-input", wheel],
  ];
}

/** uv fetches a Python if there is none. With pip in the environment, extras can be added later without uv. */
function withUv(uv: string): Installer {
  return (environment, wheel) => [
    [uv, "venv", "--no-project", "--python", ">=3.11", environment],
    [uv, "pip", "install", "--python", inEnvironment(environment, "python"), wheel, "pip"],
  ];
}

/** A Python that is there comes first. uv also serves where that one lacks its venv module, as on Debian. */
export async function findInstallers(): Promise<Installer[]> {
  const uv = onPath("uv").slice(0, 1).map(withUv);
  const plain = ["python3", "python", ...NUMBERED].flatMap(onPath).map((python) => [python]);
  for (const python of [...onPath("py").map((launcher) => [launcher, "-3"]), ...plain]) {
    if (await run([...python, "-I", "-c", IS_NEW_ENOUGH], 10_000).catch(() => false)) return [withPython(python), ...uv];
  }
  return uv;
}

/** Says whether one of them worked. A failure leaves nothing behind. */
export async function install(installers: Installer[], environment: string, log: LogOutputChannel): Promise<boolean> {
  for (const installer of installers) {
    try {
      const wheel = (await readdir(__dirname)).find((name) => name.endsWith(".whl"));
      if (!wheel) throw new Error("The extension carries no wheel. Build it with `npm run package`.");
      await rm(environment, { recursive: true, force: true });
      for (const command of installer(environment, join(__dirname, wheel))) log.info((await run(command)).stdout);
      return true;
    } catch (error) {
      log.error(`${error}\n${(error as { stdout?: string }).stdout ?? ""}`);
      await rm(environment, { recursive: true, force: true });
    }
  }
  return false;
}
