--- Starts Foreword's server for prose buffers. All knowledge of language is the server's.
local completion = require("foreword.completion")
local hints = require("foreword.hints")

local M = {}

---@class foreword.Options
---@field cmd? string[] The command that runs the server.
---@field filetypes? string[] Where it runs.
---@field settings? table Foreword's settings, nested as in foreword.toml.
local defaults = {
  cmd = { "foreword", "serve" },
  filetypes = {
    "asciidoc", "gitcommit", "html", "mail", "markdown", "mdx", "org", "plaintex", "quarto", "rmd", "rst",
    "tex", "text", "typst",
  },
  settings = {},
}

local root_markers = { "foreword.toml", ".git", ".obsidian" }

--- The folder whose prose is learnt for a buffer, if any.
local function root_of(buffer)
  local function is_workspace(folder)
    return folder and folder ~= vim.fs.normalize("~") and folder ~= vim.fs.dirname(folder)
  end
  local file, cwd = vim.api.nvim_buf_get_name(buffer), vim.fs.normalize(vim.fn.getcwd())
  local marked = vim.fs.root(file == "" and cwd or file, { root_markers })
  if is_workspace(marked) then
    return marked
  elseif is_workspace(cwd) and (file == "" or vim.fs.relpath(cwd, file)) then
    return cwd
  elseif file ~= "" and is_workspace(vim.fs.dirname(file)) then
    return vim.fs.dirname(file)
  end
end

--- Neovim gives all unnamed buffers one URI, so a server can follow only one of them.
local function is_name_taken(buffer)
  local uri = vim.uri_from_bufnr(buffer)
  return vim.iter(vim.lsp.get_clients({ name = "foreword", _uninitialized = true })):any(function(client)
    return vim.iter(vim.tbl_keys(client.attached_buffers)):any(function(other)
      return other ~= buffer and vim.uri_from_bufnr(other) == uri
    end)
  end)
end

local function start(buffer, options)
  local is_view = vim.bo[buffer].buftype ~= "" or not vim.startswith(vim.uri_from_bufnr(buffer), "file:")
  if is_view or not vim.list_contains(options.filetypes, vim.bo[buffer].filetype) or is_name_taken(buffer) then
    return
  end
  if vim.fn.executable(options.cmd[1]) == 0 then
    local message = "Foreword: cannot run %s. Install it, or give its path as `cmd` in setup()."
    vim.notify_once(message:format(options.cmd[1]), vim.log.levels.WARN)
    return
  end
  vim.lsp.start({
    name = "foreword",
    cmd = options.cmd,
    root_dir = root_of(buffer),
    init_options = next(options.settings) and options.settings or nil,
    on_attach = completion.attach,
  }, { bufnr = buffer })
end

--- What is wrong with the options, if anything.
local function problem_with(given)
  for key, value in pairs(given) do
    if not defaults[key] then
      return ("there is no option %s; the options are cmd, filetypes and settings"):format(key)
    elseif type(value) ~= "table" or (key == "cmd" and type(value[1]) ~= "string") then
      return ("%s must be a table, such as %s"):format(key, vim.inspect(defaults[key]))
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
  local options = vim.tbl_extend("force", defaults, given)
  if vim.list_contains(options.filetypes, "mdx") and not vim.filetype.match({ filename = "a.mdx" }) then
    vim.filetype.add({ extension = { mdx = "mdx" } })
  end
  hints.setup()
  vim.api.nvim_create_autocmd("FileType", {
    group = vim.api.nvim_create_augroup("foreword", {}),
    callback = function(event)
      start(event.buf, options)
    end,
  })
  for _, buffer in ipairs(vim.tbl_filter(vim.api.nvim_buf_is_loaded, vim.api.nvim_list_bufs())) do
    start(buffer, options)
  end
end

return M
