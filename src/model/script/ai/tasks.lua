-- Each AI pilot's tasks, timers and messages, and the order in which its script's functions run. `host` is the table of
-- functions that the Rust files beside this one make.
local host = ...
local error, ipairs, pairs, rawget, setmetatable, type = error, ipairs, pairs, rawget, setmetatable, type
local MOST_TASKS = 10000

-- The state of each pilot by its number, and that of the pilot whose script is running.
local minds, own = {}, nil

local function nothing() end

-- Tasks. The last of a list is in hand, and a task has a list of subtasks of its own.

local function task_of(mind) return mind.tasks[#mind.tasks] end

local function task_in_hand()
   return task_of(own) or error("the pilot has no task", 3)
end

local function push(list, name, data)
   if type(name) ~= "string" then error("a task needs the name of a function", 3) end
   -- Scripts push tasks that they never pop, and the oldest would never be reached again.
   if #list >= MOST_TASKS then table.remove(list, 1) end
   list[#list + 1] = { name = name, data = data, subtasks = {} }
end

local function subtask()
   local task = task_of(own)
   return task and task.subtasks[#task.subtasks]
end

function ai.pilot() return own.pilot end
function ai.pushtask(name, data) push(own.tasks, name, data) end
function ai.pushsubtask(name, data) push(task_in_hand().subtasks, name, data) end

function ai.poptask()
   task_in_hand()
   own.tasks[#own.tasks] = nil
end

function ai.popsubtask()
   local subtasks = task_in_hand().subtasks
   if #subtasks == 0 then error("the task has no subtask", 2) end
   subtasks[#subtasks] = nil
end

function ai.taskname() local task = own.tasks[#own.tasks] return task and task.name end
function ai.taskdata() local task = own.tasks[#own.tasks] return task and task.data end
function ai.subtaskname() local task = subtask() return task and task.name end
function ai.subtaskdata() local task = subtask() return task and task.data end
ai.target, ai.subtarget = ai.taskdata, ai.subtaskdata

-- A timer that was never set is not up.
function ai.settimer(timer, length)
   own.timers[timer] = length and length > 0 and own.clock + length * host.timer_unit() or nil
end
function ai.timeup(timer) return own.timers[timer] ~= nil and own.clock > own.timers[timer] end

-- The indicator is lit by firing a seeker, which happens after the script has run.
function ai.set_shoot_indicator(is_lit) own.seekers = is_lit and math.huge or host.seekers_left() end
function ai.shoot_indicator() return host.seekers_left() < own.seekers end

function ai.messages()
   local messages = own.messages
   own.messages = {}
   return messages
end

function ai.stealth(hides)
   if hides ~= false then return own.pilot:tryStealth() end
   own.pilot:destealth()
   return true
end

function ai.getstanding(other) return ai.isally(other) and 100 or ai.isenemy(other) and -100 or 0 end

-- These concern what a bout does not have: places to land or jump, cargo, credits, fleets and calls for help.
for name in string.gmatch([[combat distress getBoss getgatherable hostile isbribed landplanet landspob nearestplanet
   nearestspob nearhyptarget rndhyptarget rndplanet rndspob setcredits]], "%S+") do
   ai[name] = nothing
end
lacking("ai.", ai)

-- The calls of a pilot that reach its AI. Each does as it did before for any other pilot.

local function for_minds(name, call)
   local otherwise = rawget(pilot, name) or nothing
   pilot[name] = function(p, ...)
      local mind = own and (p == own.pilot and own or minds[pilot.id(p)])
      if mind then return call(mind, ...) end
      return otherwise(p, ...)
   end
end

local function at_helm(name, call)
   local otherwise = pilot[name]
   pilot[name] = function(p, ...)
      if own and p == own.pilot then return call(...) end
      return otherwise(p, ...)
   end
end

for_minds("task", function(mind)
   local task = task_of(mind)
   if task then return task.name, task.data end
end)
for_minds("taskClear", function(mind) mind.tasks = {} end)
at_helm("weapsetHeat", host.heat)
at_helm("setCooldown", host.cool)

function pilot.msg(sender, receivers, kind, data)
   for _, receiver in ipairs(type(receivers) == "table" and receivers or { receivers }) do
      local mind = minds[pilot.id(receiver)]
      if mind and #mind.messages < MOST_TASKS then mind.messages[#mind.messages + 1] = { sender, kind, data } end
   end
end

-- An AI asks for one figure at a time, so it is not given all of them.
local all_figures, figure = pilot.stats, host.figure
local of_figures = { __index = function(figures, key) return figure(figures[1], key) end }
function pilot.stats(p) return own and setmetatable({ p }, of_figures) or all_figures(p) end

-- A script's `mem`, as it loads, holds what each of its pilots starts with.
local function prepare(globals)
   globals.__ai, globals.mem = true, {}
   globals.__defaults = globals.mem
end

local function run(globals, name, ...)
   local action = globals[name] or error("the AI has no function `" .. name .. "`", 0)
   action(...)
end

local function create(globals, id, clock)
   local p = host.own()
   own = { pilot = p, globals = globals, mem = p:memory(), tasks = {}, timers = {}, messages = {}, clock = clock,
      seekers = host.seekers_left(), controlled = clock }
   minds[id], globals.mem = own, own.mem
   for key, value in pairs(globals.__defaults) do own.mem[key] = value end
   own.mem.distress = false
   -- The game runs this as it fits a ship, to note the outfits that the AI can use.
   if host.has_module "ai/core/setup" then globals.require("ai.core.setup").setup(p) end
   run(globals, "create")
end

-- `control` chooses a task, at intervals and whenever there is none. Then the task in hand runs, or its subtask.
local function step(globals, id, clock, attackers)
   own = minds[id]
   if not own or own.globals ~= globals then create(globals, id, clock) end
   own.clock, globals.mem = clock, own.mem
   for index = 1, attackers and #attackers or 0 do run(globals, "attacked", attackers[index]) end
   local since = clock - own.controlled
   if #own.tasks == 0 or since > (globals.control_rate or 0) then
      own.controlled = clock
      run(globals, "control", since)
   end
   local task = own.tasks[#own.tasks]
   if task then
      local part = task.subtasks[#task.subtasks] or task
      if part.data == nil then run(globals, part.name, task.data) else run(globals, part.name, part.data) end
   end
   own = nil
end

return prepare, step
