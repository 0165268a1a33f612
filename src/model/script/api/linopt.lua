-- The module `linopt`, in which a script sets out a linear or an integer program. `solve` is from linopt.rs.
local solve = ...
local setmetatable, error, huge = setmetatable, error, math.huge

linopt = {}
local of_program = { __index = linopt }

function linopt.new(_name, columns, rows, maximises)
   local program = { maximises = maximises and true or false, columns = {}, rows = {}, matrix = { {}, {}, {} } }
   setmetatable(program, of_program):add_cols(columns)
   program:add_rows(rows)
   return program
end

function linopt:size() return #self.columns, #self.rows end

-- A column that is never set stays at zero, and a row that is never set has no bounds.
function linopt:add_cols(count)
   for _ = 1, count do self.columns[#self.columns + 1] = { 0, 0, 0, false } end
end

function linopt:add_rows(count)
   for _ = 1, count do self.rows[#self.rows + 1] = { -huge, huge } end
end

function linopt:set_col(index, _name, worth, kind, least, most)
   if not self.columns[index] then error("the program has no column " .. tostring(index), 2) end
   kind = kind or "real"
   if kind == "binary" then
      least, most = 0, 1
   elseif kind ~= "real" and kind ~= "integer" then
      error("a column is real, integer or binary, and not " .. tostring(kind), 2)
   end
   self.columns[index] = { worth + 0, least or -huge, most or huge, kind ~= "real" }
end

function linopt:set_row(index, _name, least, most)
   if not self.rows[index] then error("the program has no row " .. tostring(index), 2) end
   self.rows[index] = { least or -huge, most or huge }
end

function linopt:load_matrix(rows, columns, factors)
   if #rows ~= #columns or #rows ~= #factors then error("the three lists differ in length", 2) end
   self.matrix = { tcopy(rows), tcopy(columns), tcopy(factors) }
end

-- Any settings for the game's own solver are passed over.
function linopt:solve()
   return solve(self.maximises, self.columns, self.rows, self.matrix[1], self.matrix[2], self.matrix[3])
end

-- No script writes a file here.
function linopt.write_problem() return true end
