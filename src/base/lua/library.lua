-- Makes the standard library safe. What reaches outside is removed, and what could run long in one call is written
-- again in Lua, where each instruction is counted.
local natives = ...
local search, is_fatal, describe, load_text = natives.search, natives.is_fatal, natives.describe, natives.load_text
local error_as_text, spend = natives.error_as_text, natives.spend
local shared, error, select, type, tostring, tonumber, unpack = _G, error, select, type, tostring, tonumber, unpack
local pcall, xpcall, setfenv, setmetatable, next, rawget = pcall, xpcall, setfenv, setmetatable, next, rawget
local rawequal, floor, sub, concat, insert, sort = rawequal, math.floor, string.sub, table.concat, table.insert, table.sort

-- The game removes most of these too. `newproxy` could give an object a finaliser, which runs outside any limit.
for _, name in ipairs { "collectgarbage", "dofile", "gcinfo", "getfenv", "load", "loadfile", "loadstring", "module",
   "newproxy", "require", "unpack" } do
   shared[name] = nil
end
string.dump = nil
function shared.print() end

-- LuaJIT's own `tostring` can be made its own `__tostring`, and then loops where no instruction is counted.
function shared.tostring(...) return (tostring(...)) end

-- Errors.

local function unless_fatal(ok, ...)
   if ok then return true, ... end
   if is_fatal((...)) then error((...), 0) end
   return false, error_as_text((...))
end

function shared.pcall(...) return unless_fatal(pcall(...)) end

-- LuaJIT's own `xpcall` runs the handler with the instruction count switched off, if that count raised the error.
function shared.xpcall(body, handler, ...)
   local function finish(ok, ...)
      if ok then return true, ... end
      return false, (handler((...)))
   end
   return finish(unless_fatal(pcall(body, ...)))
end

local create, resume = coroutine.create, coroutine.resume
function coroutine.resume(...) return unless_fatal(resume(...)) end

local function or_raise(ok, ...)
   if not ok then error((...), 0) end
   return ...
end

function coroutine.wrap(body)
   local thread = create(body)
   return function(...) return or_raise(resume(thread, ...)) end
end

-- Tables.

local function check_table(value, name)
   if type(value) ~= "table" then
      error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(value) .. ")", 0)
   end
end

local function is_less(a, b) return a < b end

-- A number for each key that is neither a number nor a string, by which such keys are ordered.
local serials, latest_serial = setmetatable({ [false] = -1, [true] = 0 }, { __mode = "k" }), 0
-- A handle, such as an outfit's, is ordered by its name first, since serials are given out in LuaJIT's own order.
local names = setmetatable({}, { __mode = "k" })
local function name_of(key)
   local name = type(key) == "userdata" and tostring(key)
   return name and not search(name, ": 0x", 1, true) and name or nil
end
local function by_serial(a, b)
   local first, second = names[a] or "", names[b] or ""
   if first ~= second then return first < second end
   return serials[a] < serials[b]
end

-- The keys of a table in a fixed order: whole numbers from 1, other numbers, strings, and then the rest. LuaJIT's own
-- order changes from run to run, so no demo would replay. `cleared` is a key to list although its value is now nil.
local function keys_of(entries, cleared)
   local keys, numbers, strings, others = {}, {}, {}, {}
   local function note(key)
      local kind, group = type(key), others
      if kind == "string" then
         group = strings
      elseif kind == "number" then
         group = key >= 1 and key % 1 == 0 and keys or numbers
      elseif not serials[key] then
         latest_serial = latest_serial + 1
         serials[key], names[key] = latest_serial, name_of(key)
      end
      group[#group + 1] = key
   end
   for key in next, entries do note(key) end
   if cleared ~= nil and rawget(entries, cleared) == nil then note(cleared) end
   -- A list comes out in order. Sorting in C is not counted, and an order chosen for it could make that quadratic.
   for index = 2, #keys do
      if keys[index] < keys[index - 1] then
         sort(keys, is_less)
         break
      end
   end
   sort(numbers, is_less)
   sort(strings)
   sort(others, by_serial)
   for index = 1, #numbers do keys[#keys + 1] = numbers[index] end
   for index = 1, #strings do keys[#keys + 1] = strings[index] end
   for index = 1, #others do keys[#keys + 1] = others[index] end
   return keys
end

-- The first of `keys_of`, without sorting, if that is a whole number or a string.
local function first_key(entries)
   local whole, text, has_fraction
   for key in next, entries do
      local kind = type(key)
      if kind == "string" then
         if not text or key < text then text = key end
      elseif kind == "number" then
         if key < 1 or key % 1 ~= 0 then has_fraction = true elseif not whole or key < whole then whole = key end
      end
   end
   return whole or not has_fraction and text
end

-- How many items a table has, if LuaJIT lists just 1, 2, 3 and so on.
local function length_of_list(entries)
   local count = 0
   for key in next, entries do
      count = count + 1
      if key ~= count then return nil end
   end
   return count
end

-- For each table that `next` is going through, the key that follows each of its keys.
local followers, LAST = setmetatable({}, { __mode = "k" }), {}

local function ordered_next(entries, key)
   check_table(entries, "next")
   if key == nil then
      followers[entries] = nil
      if rawget(entries, 1) ~= nil then return 1, rawget(entries, 1) end
      if next(entries) == nil then return nil end
      local first = first_key(entries)
      if first then return first, rawget(entries, first) end
   end
   local after = followers[entries]
   if key == nil or not (after and after[key] ~= nil) then
      local keys, last = keys_of(entries, key), LAST
      after = {}
      for index = 1, #keys do after[last], last = keys[index], keys[index] end
      after[last], followers[entries] = LAST, after
   end
   if key == nil then key = LAST end
   repeat key = after[key] until rawequal(key, LAST) or rawget(entries, key) ~= nil
   if not rawequal(key, LAST) then return key, rawget(entries, key) end
   followers[entries] = nil
   return nil
end
shared.next = ordered_next

local function ordered_pairs(entries)
   check_table(entries, "pairs")
   local length = length_of_list(entries)
   if length then
      return function(_, index)
         for place = (index or 0) + 1, length do
            local value = rawget(entries, place)
            if value ~= nil then return place, value end
         end
         return nil
      end, entries, nil
   end
   local keys, index = keys_of(entries), 0
   return function(_, last)
      -- Only a script that calls this function itself can pass another key than the one that it was last given.
      if not rawequal(last, keys[index]) then return ordered_next(entries, last) end
      repeat index = index + 1 until keys[index] == nil or rawget(entries, keys[index]) ~= nil
      if keys[index] == nil then return nil end
      return keys[index], rawget(entries, keys[index])
   end, entries, nil
end
shared.pairs = ordered_pairs

function table.foreach(entries, visit)
   for key, value in ordered_pairs(entries) do
      local result = visit(key, value)
      if result ~= nil then return result end
   end
end

table.unpack = unpack
function table.pack(...) return { ... } end

-- Inserting shifts each later item in one call, so that is charged first. A place beyond 32 bits wraps to a negative one.
function table.insert(list, ...)
   local place = select("#", ...) == 2 and type(list) == "table" and tonumber((...))
   if place then spend(place < 2^31 and #list - place or 2^32) end
   insert(list, ...)
end

function table.sort(list, before)
   if before ~= nil and type(before) ~= "function" then error("bad argument #2 to 'sort' (function expected)", 0) end
   sort(list, before and function(a, b) return (before(a, b)) end or is_less)
end

-- Strings.

local function as_text(value) return type(value) == "number" and tostring(value) or value end

local function start_of(text, from)
   from = tonumber(from or 1)
   if from < 0 then from = #text + from + 1 end
   return from < 1 and 1 or from > #text + 1 and #text + 1 or from - from % 1
end

-- A match's captures, or the whole of it if it has none.
local function captured(text, first, last, ...)
   if not first then return nil end
   if select("#", ...) == 0 then return sub(text, first, last) end
   return ...
end

local function or_nil(first, ...) return first, ... end

function string.find(text, pattern, from, plain)
   return or_nil(search(text, pattern, start_of(as_text(text), from), plain))
end

function string.match(text, pattern, from)
   return captured(text, search(text, pattern, start_of(as_text(text), from)))
end

function string.gmatch(text, pattern)
   if sub(pattern, 1, 1) == "^" then pattern = "%" .. pattern end
   local from = 1
   local function advance(first, last, ...)
      if not first then return end
      from = last < first and first + 1 or last + 1
      return captured(text, first, last, ...)
   end
   return function() return advance(search(text, pattern, from)) end
end

-- Fills `%0` to `%9` in a replacement.
local function expand(template, whole, ...)
   local pieces, from = {}, 1
   while true do
      local at = search(template, "%", from, true)
      if not at then return concat(pieces) .. sub(template, from) end
      local mark = sub(template, at + 1, at + 1)
      local index = mark >= "0" and mark <= "9" and tonumber(mark)
      if index and index > select("#", ...) then error("invalid capture index", 0) end
      pieces[#pieces + 1] = sub(template, from, at - 1) .. (index and select(index + 1, whole, ...) or mark)
      from = at + 2
   end
end

local function replace(replacement, whole, ...)
   local kind, value = type(replacement), nil
   if kind == "table" then
      value = replacement[...]
   elseif kind == "function" then
      value = replacement(...)
   else
      value = expand(replacement, whole, ...)
   end
   return value or whole
end

function string.gsub(text, pattern, replacement, most)
   text, replacement = as_text(text), as_text(replacement)
   local kind = type(replacement)
   if kind ~= "string" and kind ~= "table" and kind ~= "function" then
      error("bad argument #3 to 'gsub' (string/function/table expected)", 0)
   end
   most = floor(most or #text + 1)
   local pieces, from, count = {}, 1, 0
   local function take(first, last, ...)
      if not first then return false end
      count = count + 1
      pieces[#pieces + 1] = sub(text, from, first - 1)
      pieces[#pieces + 1] = replace(replacement, sub(text, first, last), captured(text, first, last, ...))
      from = last + 1
      if last < first then
         pieces[#pieces + 1] = sub(text, first, first)
         from = first + 1
      end
      return sub(pattern, 1, 1) ~= "^"
   end
   while count < most and take(search(text, pattern, from)) do end
   return concat(pieces) .. sub(text, from), count
end

-- The two functions that `mod.rs` calls.

local function protect(body, ...) return xpcall(body, describe, ...) end

local gsub, LOADING = string.gsub, {}

local function new_environment(find)
   local environment, loaded = setmetatable({}, { __index = shared }), {}
   environment._G = environment
   function environment.loadstring(code)
      local chunk, why = load_text(code)
      return chunk and setfenv(chunk, environment), why
   end
   environment.require = find and function(name)
      local path = gsub(name, "%.", "/")
      if loaded[path] == LOADING then error("loop or earlier error in loading module '" .. name .. "'", 0) end
      if loaded[path] == nil then
         local chunk = find(path, environment)
         loaded[path] = LOADING
         local module = chunk(name)
         loaded[path] = module == nil or module
      end
      return loaded[path]
   end
   return environment
end

return protect, new_environment
