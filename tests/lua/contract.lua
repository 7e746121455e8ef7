-- What every back end does, at about 60 frames a second. It ends with the error "contract kept".
local function wait(frames)
  for _ = 1, frames do coroutine.yield() end
end

local function expect(playing, paused, finished, milliseconds)
  assert(Animator.IsPlaying("hero") == playing, "IsPlaying")
  assert(Animator.IsPaused("hero") == paused, "IsPaused")
  assert(Animator.IsFinished("hero") == finished, "IsFinished")
  local time = Animator.GetTime("hero")
  if math.abs(time - milliseconds) > 4 then error(("at %d ms"):format(time), 2) end
end

local function refused(...)
  assert(not pcall(...))
end

Update = coroutine.wrap(function()
  assert(table.concat(Animator.GetClips("hero"), " ") == "Idle Walk Wave")
  assert(Animator.IsPlaying("hero", "Idle") and not Animator.IsPlaying("hero", "Walk"))

  Animator.Play("hero", "Wave")
  wait(36)
  expect(true, false, false, 100)
  Animator.Pause("hero")
  wait(5)
  expect(false, true, false, 100)
  Animator.Resume("hero")
  wait(6)
  expect(true, false, false, 200)
  Animator.Stop("hero")
  Animator.Pause("hero")
  wait(5)
  expect(false, false, false, 0)
  Animator.Resume("hero")
  wait(6)
  expect(true, false, false, 100)

  Animator.Play("hero", "Wave", false)
  wait(29)
  expect(true, false, false, 484)
  wait(2)
  expect(false, false, true, 500)

  for _, case in ipairs({{150, 1.5}, {150, 3, 2}, {800, 100}, {800, math.maxinteger},
                         {800, math.huge}, {1, 0}, {1, -5}, {100, 1}}) do
    Animator.SetSpeed("hero", case[2], case[3])
    Animator.CrossFade("hero", "Walk", 50)
    wait(6)
    expect(true, false, false, case[1])
    assert(Animator.GetClip("hero") == "Walk")
  end

  refused(Animator.SetSpeed, "hero", 0 / 0)
  refused(Animator.SetSpeed, "hero", 1, 0)
  refused(Animator.SetSpeed, "hero", "fast")
  refused(Animator.Play, "hero", "Walk", 0)
  refused(Animator.Play, "hero")
  error("contract kept")
end)
