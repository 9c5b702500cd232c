--- :checkhealth foreword
local health = vim.health

local M = {}

local function check_servers(server)
  local program = server.options.cmd[1]
  if vim.fn.executable(program) == 0 then
    return health.error("Cannot run " .. program, "Install it, or give its path as `cmd` in setup().")
  end
  health.ok("The server is " .. vim.fn.exepath(program))
  for _, problem in ipairs(server.problems) do
    health.error(problem)
  end
  for _, client in ipairs(server.clients()) do
    local version = client.server_info and client.server_info.version or "unknown"
    health.ok(("Version %s runs in %s: %s"):format(version, client.root_dir or "no folder", server.status(client)))
  end
  if #server.clients() == 0 and #server.problems == 0 then
    health.info("It starts with a buffer of these types: " .. table.concat(server.options.filetypes, ", "))
  end
end

function M.check()
  health.start("Foreword")
  if vim.fn.has("nvim-0.12") == 0 then
    return health.error("Neovim 0.12 or later is needed")
  end
  local server = require("foreword.server")
  if not server.options then
    return health.error("It is not set up", 'Call require("foreword").setup() in init.lua.')
  end
  check_servers(server)
  for _, rival in ipairs({ "blink.cmp", "cmp" }) do
    if server.options.list and package.loaded[rival] then
      health.warn(rival .. " opens a second list", "Pass `list = false` to setup(). See :help foreword-plugins.")
    end
  end
end

return M
