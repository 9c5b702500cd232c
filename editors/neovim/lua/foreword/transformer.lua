--- Installs and removes the transformer, by running the server's own commands.
local M = {}

local running

local function say(message, level)
  vim.notify("Foreword: " .. message, level)
end

local function show_progress(_, data)
  local is_read, last = pcall(vim.json.decode, (data or ""):match("({[^\n]*})%s*$") or "")
  if is_read then
    local amount = last.total > 0 and (": %.0f of %.0f MB"):format(last.done / 1e6, last.total / 1e6) or "…"
    vim.api.nvim_echo({ { "Foreword: " .. last.step .. amount } }, false, {})
  end
end

local function run(arguments, outcome)
  local command = vim.deepcopy(require("foreword.server").options.cmd)
  local serve = vim.fn.index(command, "serve")
  if running or serve < 0 then
    local problem = running and "wait for the transformer, or run :Foreword neural cancel."
    return say(problem or "`cmd` has no `serve`. Use `foreword neural` in a terminal.", vim.log.levels.WARN)
  end
  command = vim.list_extend(vim.list_slice(command, 1, serve), { "neural", unpack(arguments) })
  local function ended(result)
    running = nil
    local reason = result.stderr:match("Error: (.-)%s*$") or "stopped. The same command goes on from there."
    say(result.code == 0 and result.signal == 0 and outcome or reason)
  end
  local options = { text = true, cwd = vim.fn.expand("~"), stdout = vim.schedule_wrap(show_progress) }
  running = vim.system(command, options, vim.schedule_wrap(ended))
end

local actions = {
  install = function()
    run({ "install", "--yes", "--enable", "--with-extra", "--progress" }, "the transformer is on.")
  end,
  cancel = function()
    return running and running:kill("sigterm") or nil
  end,
  remove = function()
    run({ "remove", "--disable" }, "the transformer is removed.")
  end,
}

function M.command(words)
  if actions[words[1]] then
    return actions[words[1]]()
  end
  say("`:Foreword neural install` downloads a transformer (340 MB) and turns it on; `cancel` and `remove` undo that.")
end

return M
