-- Plays each of the hero's clips once, fading from one to the next.
local clips, index = Animator.GetClips("hero"), 1
Animator.Play("hero", clips[index], false)

function Update(frame)
  if Animator.IsFinished("hero") and index < #clips then
    print(("frame %d: %s has ended"):format(frame, clips[index]))
    index = index + 1
    Animator.CrossFade("hero", clips[index], 200, false)
  end
end
