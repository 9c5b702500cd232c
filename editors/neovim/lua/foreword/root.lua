--- The folder whose prose is learnt for a buffer, if any. A stray file has none: its neighbours may be anyone's.
local root_markers = { "foreword.toml", ".git", ".obsidian" }

return function(buffer)
  local function is_workspace(folder)
    return folder and folder ~= vim.fs.normalize("~") and folder ~= vim.fs.dirname(folder)
  end
  local file, cwd = vim.api.nvim_buf_get_name(buffer), vim.fs.normalize(vim.fn.getcwd())
  local marked = vim.fs.root(file == "" and cwd or file, { root_markers })
  if is_workspace(marked) then
    return marked
  elseif is_workspace(cwd) and (file == "" or vim.fs.relpath(cwd, file)) then
    return cwd
  end
end
