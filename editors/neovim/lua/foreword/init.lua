--- The plugin's options and public functions. All knowledge of language is the server's.
local server = require("foreword.server")
local typing = require("foreword.typing")

local M = {}

---@class foreword.Options
---@field cmd? string[] The command that runs the server.
---@field filetypes? string[] Where it runs.
---@field ghost? boolean Whether to show ghost text.
---@field list? boolean Whether to show the list. False leaves it to a completion plugin.
---@field settings? table Foreword's settings, nested as in foreword.toml.
local defaults = {
  cmd = { "foreword", "serve" },
  filetypes = {
    "asciidoc", "gitcommit", "html", "mail", "markdown", "mdx", "org", "plaintex", "quarto", "rmd", "rst",
    "tex", "text", "typst",
  },
  ghost = true,
  list = true,
  settings = {},
}

--- What is wrong with the options, if anything.
local function problem_with(given)
  for key, value in pairs(given) do
    if defaults[key] == nil then
      return ("there is no option %s; the options are cmd, filetypes, ghost, list and settings"):format(key)
    elseif type(value) ~= type(defaults[key]) or (key == "cmd" and type(value[1]) ~= "string") then
      return ("%s must be a %s, such as %s"):format(key, type(defaults[key]), vim.inspect(defaults[key]))
    end
  end
end

---@param given? foreword.Options
function M.setup(given)
  given = given or {}
  local problem = vim.fn.has("nvim-0.12") == 0 and "Neovim 0.12 or later is needed" or problem_with(given)
  if problem then
    vim.notify(("Foreword: %s."):format(problem), vim.log.levels.WARN)
    return
  end
  server.options = vim.tbl_extend("force", defaults, given)
  if vim.list_contains(server.options.filetypes, "mdx") and not vim.filetype.match({ filename = "a.mdx" }) then
    vim.filetype.add({ extension = { mdx = "mdx" } })
  end
  typing.setup()
  require("foreword.hints").setup()
  require("foreword.command").setup()
  vim.api.nvim_create_autocmd("FileType", {
    group = vim.api.nvim_create_augroup("foreword", {}),
    callback = function(event)
      server.start(event.buf)
    end,
  })
  server.start_all()
end

M.accept = typing.accept
M.accept_word = typing.accept_word

--- For a status line: a few words on the current buffer's server, or "" if it has none.
function M.status()
  local client = server.clients(vim.api.nvim_get_current_buf())[1]
  return client and server.status(client) or ""
end

return M
