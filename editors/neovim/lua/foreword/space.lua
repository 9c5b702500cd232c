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

--- A straight quotation mark, or one of emphasis, closes if the line has an odd number of them so far.
local function takes_it_back(char)
  local before = api.nvim_get_current_line():sub(1, api.nvim_win_get_cursor(0)[2])
  local closes = char:match('["*_`]') and vim.fn.count(before, char) % 2 == 1
  return closes or vim.fn.match(char, [=[[] .,;:!?)}”’…]]=]) == 0
end

--- To be called on InsertCharPre, where the text cannot be changed, but keys can be pressed.
function M.typing()
  local char, is_pending = vim.v.char, M.is_pending()
  added = nil
  if is_pending and takes_it_back(char) then
    -- With no character at all, a line that has just reached 'textwidth' would be broken here.
    vim.v.char = " "
    api.nvim_feedkeys(vim.keycode("<BS><BS>") .. char, "in", false)
  end
end

return M
