--- With completion.space, an item ends in a space. Punctuation, Enter or another space takes it back.
local api = vim.api

local M = {}

--- The buffer, the cursor and the line, just after an item added its space.
local added

local function place()
  return { api.nvim_get_current_buf(), api.nvim_win_get_cursor(0), api.nvim_get_current_line() }
end

--- To be called once a text has been accepted. A space that parts it from an older word is not taken back.
---@return boolean # Whether it added a space.
function M.accepted(text)
  local after = api.nvim_get_current_line():sub(api.nvim_win_get_cursor(0)[2] + 1)
  added = vim.endswith(text, " ") and vim.fn.match(after, [[^\k]]) < 0 and place() or nil
  return added ~= nil
end

function M.is_pending()
  return vim.deep_equal(added, place())
end

function M.forget()
  added = nil
end

--- The keys that take it back. A straight quotation mark, or one of emphasis, does if it closes an earlier one.
function M.keys()
  local found = { "<Space>", ".", ",", ";", ":", "!", "?", ")", "]", "}", "”", "’", "…" }
  local before = api.nvim_get_current_line():sub(1, api.nvim_win_get_cursor(0)[2])
  for _, mark in ipairs({ '"', "*", "_", "`" }) do
    found[#found + 1] = vim.fn.count(before, mark) % 2 == 1 and mark or nil
  end
  return found
end

return M
